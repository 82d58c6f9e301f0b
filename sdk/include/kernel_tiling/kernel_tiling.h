// The tiling structures of the high-level APIs belong here. Vector kernels include it without using any.
#pragma once

#include <stdint.h>

#include "cairn/ascendc/sort_tiling.h"
#include "cairn/matmul/cube_tiling.h"
#include "cairn/tiling/layout_structs.h"
#include "cairn/tiling/rows_structs.h"
