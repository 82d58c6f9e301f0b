// Another name that code uses for this header.
#pragma once

#include "tiling/platform/platform_ascendc.h"
