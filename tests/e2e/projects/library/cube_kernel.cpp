// The vector core's build has no kernel at all.
#ifdef __DAV_C220_CUBE__
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void on_cube_core(GM_ADDR total, GM_ADDR workspace, GM_ADDR tiling) {
  *reinterpret_cast<__gm__ int*>(total) += 1000;
}
#endif
