// Another name that code uses for this header.
#pragma once

#include "kernel_operator.h"
