#include "kernel_operator.h"
#include "tiling.h"

#ifdef BROKEN
#error "a false generator expression gave a definition"
#endif

namespace sums {

using Factor = float;

extern "C" __global__ __aicore__ void add_up(GM_ADDR total, Factor factor, GM_ADDR workspace, Tiling tiling) {
  const bool has_users_part = workspace == GetSysWorkSpacePtr() + AscendC::RESERVED_WORKSPACE;
  if (has_users_part)
    *reinterpret_cast<__gm__ int*>(total) += OFFSET + int(factor * float(tiling.first + tiling.second));
}

}  // namespace sums

void add_up_do(void* total, void* workspace, Tiling* tiling) {
  sums::add_up<<<1, nullptr, nullptr>>>(total, 10, workspace, tiling);
}
