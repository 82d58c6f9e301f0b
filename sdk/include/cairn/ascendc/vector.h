// Ascend C's vector instructions. docs/vector-instructions.md says what each computes and what is checked.
#pragma once

#include "cairn/ascendc/vector_arithmetic.h"
#include "cairn/ascendc/vector_cast.h"
#include "cairn/ascendc/vector_mask.h"
#include "cairn/ascendc/vector_move.h"
#include "cairn/ascendc/vector_operators.h"
#include "cairn/ascendc/vector_reduce.h"
#include "cairn/ascendc/vector_select.h"
#include "cairn/ascendc/vector_transpose.h"
