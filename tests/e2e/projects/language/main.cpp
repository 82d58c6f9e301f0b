#include <array>
#include <cstdio>

#include "acl/acl.h"

void launch_report(int* values);

int main() {
  std::array<int, 64> values{};
  void* device = nullptr;
  aclrtMalloc(&device, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  launch_report(static_cast<int*>(device));
  aclrtMemcpy(values.data(), sizeof values, device, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d %d %d\n", values[0], values[32], values[1]);
}
