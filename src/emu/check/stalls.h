// Launches that can never end because cores wait for each other. The finding says where each core stands.
#pragma once

#include <span>

namespace cairn::emu {

struct CoreParts;
class PostOffice;

/// Once no core can run: an error if one still waits, else warnings of the cross-core flags that are left set.
void report_unmatched_letters(std::span<CoreParts* const> cores, const PostOffice& office);

/// Reports, and is true, if every core that can run only polls GM, which no core writes any more.
[[nodiscard]] bool report_endless_spin(std::span<CoreParts* const> cores);

}  // namespace cairn::emu
