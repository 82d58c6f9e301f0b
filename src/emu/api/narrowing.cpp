// Integers that a kernel converts to a type too narrow for them, such as 256 repeats to a uint8_t.
#include <fmt/core.h>

#include <string>

#include "cairn/plain_code.h"
#include "emu/core_parts.h"

namespace {

struct IntegerType {
  unsigned bits;
  bool is_signed;

  [[nodiscard]] std::string name() const { return fmt::format("{}int{}_t", is_signed ? "" : "u", bits); }

  /// The low bits of `value`, read as this type.
  [[nodiscard]] std::string format(std::uint64_t value) const {
    const unsigned unused = 64 - bits;
    value <<= unused;
    return is_signed ? std::to_string(static_cast<std::int64_t>(value) >> unused) : std::to_string(value >> unused);
  }
};

// These two are laid out by clang.
struct SanitizerType {
  std::uint16_t kind;
  std::uint16_t log_bits_and_sign;

  [[nodiscard]] IntegerType decode() const { return {1U << (log_bits_and_sign >> 1), (log_bits_and_sign & 1) != 0}; }
};

struct ConversionCheck {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const SanitizerType* from;
  const SanitizerType* to;
};

void warn(const char* name, CairnConversion conversion, std::uint64_t value, IntegerType from, IntegerType to) {
  constexpr std::string_view kKind = "counter-overflow";
  cairn::emu::CoreParts* parts = cairn::emu::CoreParts::running();
  if (parts == nullptr || from.bits > 64) return;  // A wider value comes as an address.
  cairn::emu::Core& core = parts->core;
  core.blame(name, cairn::sdk::Site({}, conversion.file, conversion.line));
  if (core.repeats_warning(kKind)) return;
  core.warn(kKind,
            fmt::format("{} does not fit in {}, and becomes {}", from.format(value), to.name(), to.format(value)),
            "Use a wider type, or split the work into pieces that fit: one instruction takes at most 255 repeats.");
}

}  // namespace

void cairnNarrowed(const CairnConversion* conversion, const void* check, std::uint64_t value) {
  const auto& types = *static_cast<const ConversionCheck*>(check);
  warn("conversion", *conversion, value, types.from->decode(), types.to->decode());
}

void cairnCountNarrowed(CairnConversion cast, std::uint64_t value, bool is_signed, std::uint32_t bits) {
  warn("cast", cast, value, {64, is_signed}, {bits, false});
}
