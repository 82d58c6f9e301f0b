// Integers that a kernel converts to a type too narrow for them, such as 256 repeats to a uint8_t.
#include <fmt/core.h>

#include <string>

#include "cairn/plain_code.h"
#include "emu/core_parts.h"

namespace {

constexpr std::string_view kKind = "counter-overflow";

/// An integer type, as clang's sanitizers describe it. Its quoted name follows it.
struct IntegerType {
  std::uint16_t kind;
  std::uint16_t log_bits_and_sign;

  [[nodiscard]] unsigned bits() const { return 1U << (log_bits_and_sign >> 1); }
  [[nodiscard]] bool is_signed() const { return (log_bits_and_sign & 1) != 0; }

  /// As a kernel would spell it, since clang's own name may be a long alias.
  [[nodiscard]] std::string name() const { return fmt::format("{}int{}_t", is_signed() ? "" : "u", bits()); }

  /// The low bits of `value`, read as this type. It has at most 64 bits.
  [[nodiscard]] std::string format(std::uint64_t value) const {
    const unsigned unused = 64 - bits();
    value <<= unused;
    return is_signed() ? std::to_string(static_cast<std::int64_t>(value) >> unused) : std::to_string(value >> unused);
  }
};

struct ConversionCheck {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const IntegerType* from;
  const IntegerType* to;
};

}  // namespace

void cairnNarrowed(const CairnConversion* conversion, const void* check, std::uint64_t value) {
  cairn::emu::CoreParts* parts = cairn::emu::CoreParts::running();
  const auto& types = *static_cast<const ConversionCheck*>(check);
  if (parts == nullptr || types.from->bits() > 64 || types.to->bits() > 64) return;
  cairn::emu::Core& core = parts->core;
  core.blame("conversion", cairn::sdk::Site({}, conversion->file, conversion->line));
  if (core.repeats_warning(kKind)) return;
  core.warn(kKind,
            fmt::format("{} does not fit in {}, and becomes {}", types.from->format(value), types.to->name(),
                        types.to->format(value)),
            "Use a wider type, or split the work into pieces that fit: one instruction takes at most 255 repeats.");
}
