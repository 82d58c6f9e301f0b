// The timing model. Each core prices its instructions as it runs; between epochs they are scheduled on its pipes,
// all cores together, because they share L2 and HBM. Times are in cycles from the start of the launch.
#pragma once

#include "emu/timing/core_clock.h"
#include "emu/timing/device_clock.h"
