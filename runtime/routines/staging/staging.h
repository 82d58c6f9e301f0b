// What the kernels that pool and sample images start from.
#pragma once

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"
#include "routines/basics/floats.h"
#include "routines/basics/offsets.h"
#include "routines/basics/rings.h"

namespace cann_bench::pool {

using namespace basics;

}  // namespace cann_bench::pool
