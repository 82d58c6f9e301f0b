#include "emu/check/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "emu/check/global_shadow.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kMaxShownBytes = 128;
constexpr std::size_t kMaxShownArguments = 32;

std::string describe_place(const Allocation& allocation, std::uintptr_t address) {
  std::string text = fmt::format("GM of {} B", allocation.bytes);
  if (address == allocation.begin) return text;
  return text + fmt::format(" + {}", static_cast<std::int64_t>(address - allocation.begin));
}

/// A struct's fields are unknown, so it is shown as 32-bit words, apart from its pointers to the device.
std::string describe_words(const void* data, std::uint64_t bytes, GlobalMemory& memory) {
  std::vector<std::int32_t> words((std::min(bytes, kMaxShownBytes) + 3) / 4);
  std::memcpy(words.data(), data, std::min(bytes, kMaxShownBytes));
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < words.size();) {
    std::uintptr_t address = 0;
    if (at % 2 == 0 && at + 1 < words.size()) std::memcpy(&address, &words[at], sizeof address);
    const Allocation* const allocation = memory.find(address);
    texts.push_back(allocation != nullptr ? describe_place(*allocation, address) : std::to_string(words[at]));
    at += allocation != nullptr ? 2 : 1;
  }
  return fmt::format("{{{}{}}}", fmt::join(texts, ", "), bytes > kMaxShownBytes ? ", ..." : "");
}

std::string describe_pointer(std::uintptr_t address, GlobalMemory& memory) {
  if (address == 0) return "null";
  Allocation* allocation = memory.find(address);
  if (allocation == nullptr) return "a pointer that is not to the device";
  std::string text = describe_place(*allocation, address);
  if (address != allocation->begin || allocation->shadow->last_store != 0) return text;
  if (!allocation->shadow->is_all_defined()) return text + ", unwritten";
  if (allocation->bytes > kMaxShownBytes) return text;
  memory.open(*allocation);
  return text + ' ' + describe_words(reinterpret_cast<const void*>(address), allocation->bytes, memory);
}

std::string describe(const CairnArgument& argument, GlobalMemory& memory) {
  if (argument.kind == CairnArgument::kOther || argument.bytes > sizeof(std::uint64_t) || argument.bytes == 0) {
    return describe_words(argument.value, argument.bytes, memory);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, argument.value, argument.bytes);
  const unsigned spare_bits = 64 - 8 * argument.bytes;
  switch (argument.kind) {
    case CairnArgument::kPointer:
      return describe_pointer(bits, memory);
    case CairnArgument::kSigned:
      return std::to_string(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
    case CairnArgument::kFloating:
      if (argument.bytes == sizeof(double)) return fmt::format("{}", std::bit_cast<double>(bits));
      if (argument.bytes == sizeof(float))
        return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
      return fmt::format("{:#06x}", bits);
    default:
      return std::to_string(bits);
  }
}

}  // namespace

std::string describe_arguments(const CairnLaunch& launch, GlobalMemory& memory) {
  std::vector<std::string> texts;
  for (const CairnArgument& argument : std::span(launch.described_arguments, launch.argument_count)) {
    if (texts.size() < kMaxShownArguments) texts.push_back(describe(argument, memory));
  }
  return fmt::format("{} block{} and the arguments ({})", launch.blocks, launch.blocks == 1 ? "" : "s",
                     fmt::join(texts, "; "));
}

}  // namespace cairn::emu
