#include <cstdio>

#include "acl/acl.h"
#include "aclrtlaunch_add_up.h"
#include "aclrtlaunch_on_cube_core.h"
#include "tiling.h"
#include "tiling/tiling_api.h"

void add_up_do(void* total, void* workspace, Tiling* tiling);

int main() {
  void* total = nullptr;
  void* workspace = nullptr;
  aclrtMalloc(&total, sizeof(int), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(total, sizeof(int), 0, sizeof(int));
  aclrtMalloc(&workspace, platform_ascendc::PlatformAscendCManager::GetInstance()->GetLibApiWorkSpaceSize() + 32,
              ACL_MEM_MALLOC_HUGE_FIRST);
  Tiling tiling{1, 3};
  const uint32_t error = ACLRT_LAUNCH_KERNEL(add_up)(1, nullptr, total, 0.5F, workspace, &tiling);
  add_up_do(total, workspace, &tiling);
  ACLRT_LAUNCH_KERNEL(on_cube_core)(1, nullptr, total, workspace, nullptr);
  int result = 0;
  aclrtMemcpy(&result, sizeof result, total, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%u %d\n", error, result);
}
