// Ascend C for an Atlas A2, on Cairn's emulator.
#pragma once

// Kernels count on these coming with it.
#include <cstddef>
#include <cstdint>
#include <limits>

// The compiler driver first tries with only the parts that the file names.
#ifdef CAIRN_CHOSEN_HEADERS
#include CAIRN_CHOSEN_HEADERS
#else
#include "cairn/ascendc/copy.h"
#include "cairn/ascendc/cross_core.h"
#include "cairn/ascendc/cube.h"
#include "cairn/ascendc/debug.h"
#include "cairn/ascendc/hccl.h"
#include "cairn/ascendc/lacking.h"
#include "cairn/ascendc/layout.h"
#include "cairn/ascendc/layout_transpose.h"
#include "cairn/ascendc/list_tensor.h"
#include "cairn/ascendc/math.h"
#include "cairn/ascendc/pipe.h"
#include "cairn/ascendc/rows.h"
#include "cairn/ascendc/scalar.h"
#include "cairn/ascendc/sort.h"
#include "cairn/ascendc/sync.h"
#include "cairn/ascendc/system.h"
#include "cairn/ascendc/traits.h"
#include "cairn/ascendc/undocumented.h"
#include "cairn/ascendc/utilities.h"
#include "cairn/ascendc/vector.h"
#endif
