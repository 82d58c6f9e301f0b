// High-level calls that work along rows.
#pragma once

#include "cairn/ascendc/rows_norms.h"
#include "cairn/ascendc/rows_reduce.h"
#include "cairn/ascendc/rows_softmax.h"
