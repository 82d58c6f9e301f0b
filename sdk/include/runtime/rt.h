// Another name that code uses for this header.
#pragma once

#include "runtime/rt_ffts.h"
