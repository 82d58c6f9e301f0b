// Ascend C's vector instructions.
#pragma once

#include "cairn/ascendc/vector_operations.h"
