// The element-wise high-level APIs.
#pragma once

#include "cairn/ascendc/math_activations.h"
#include "cairn/ascendc/math_functions.h"
#include "cairn/ascendc/math_quant.h"
