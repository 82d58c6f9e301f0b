// Another name that code uses for this header.
#pragma once

// Tiling code counts on these coming with it.
#include <algorithm>
#include <array>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "cairn/tiling/layout.h"
#include "cairn/tiling/math.h"
#include "cairn/tiling/matmul.h"
#include "cairn/tiling/rows.h"
#include "cairn/tiling/sort.h"
#include "cairn/tiling/types.h"
#include "securec.h"
#include "tiling/platform/platform_ascendc.h"
