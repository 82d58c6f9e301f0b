// memmove and memset, on all threads when that is faster.
#pragma once

#include <cstdint>

namespace cairn {

void move_bytes(void* to, const void* from, std::uint64_t bytes);
void set_bytes(void* to, int value, std::uint64_t bytes);

}  // namespace cairn
