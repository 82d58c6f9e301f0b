#include "tile/run/display.h"

#include <fmt/format.h>

#include <algorithm>

#include "emu/core.h"
#include "tile/run/integers.h"
#include "tile/run/loops.h"

namespace cairn::tile {
namespace {

constexpr std::size_t kMaxShown = 4096;

std::string format_element(const Type& type, const std::byte* lanes, std::size_t index, bool is_hex) {
  const std::int64_t value = read_lane(type, lanes, index);
  if (type.is_pointer) return fmt::format("{:#x}", value);
  if (is_hex) {
    std::uint64_t bits = 0;
    narrow_lanes(reinterpret_cast<std::byte*>(&bits), lanes + index * lane_bytes(type), 1, type.element);
    return fmt::format("0x{:0{}x}", bits, 2 * type.element_bytes());
  }
  if (type.is_float()) return fmt::format("{}", float_of(value));
  return IntegerFormat(type).is_signed ? fmt::to_string(value) : fmt::to_string(static_cast<std::uint64_t>(value));
}

}  // namespace

std::string format_print(const Call& call, const Grid& program) {
  const std::string head = fmt::format("pid ({}) {}", fmt::join(program, ", "), call.attributes.text);
  std::string text = call.operands.empty() ? head + "\n" : "";
  for (std::size_t operand = 0; operand < call.operands.size(); ++operand) {
    const Tile& tile = call[operand];
    std::vector<std::string> elements;
    for (std::size_t lane = 0; lane < std::min(tile.count(), kMaxShown); ++lane) {
      elements.push_back(format_element(*tile.type, call.lanes(operand), lane, call.attributes.is_hex));
    }
    if (tile.count() > kMaxShown) elements.emplace_back("...");
    text += tile.type->is_scalar()
                ? fmt::format("{} {}\n", head, elements[0])
                : fmt::format("{} {} [{}]\n", head, to_string(*tile.type), fmt::join(elements, ", "));
  }
  return text;
}

void check_assertion(const Call& call, const Grid& program) {
  const std::span holds(call.lanes<std::int32_t>(0), call[0].count());
  const auto failed = std::ranges::find(holds, 0);
  if (failed == holds.end()) return;
  const std::string element = holds.size() > 1 ? fmt::format("element {} of ", failed - holds.begin()) : "";
  call.core.fault("assertion", fmt::format("fails in {}program ({}){}{}", element, fmt::join(program, ", "),
                                           call.attributes.text.empty() ? "" : ": ", call.attributes.text));
}

}  // namespace cairn::tile
