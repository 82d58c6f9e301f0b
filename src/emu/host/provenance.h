// What last wrote each byte of an allocation, during a scored call.
#pragma once

#include <cstdint>
#include <optional>

#include "emu/check/range_map.h"
#include "emu/host/call_record.h"

namespace cairn::emu {

/// Where a strided copy mixes several, its result counts as the last of them in this order.
enum class Source : std::uint8_t {
  kNothing,
  kFill,
  kUniformUpload,  ///< One value again and again, which is a fill that the host made.
  kInput,          ///< Or a plain copy of a whole one.
  kRearranged,
  kUpload,
  kKernel,
};

/// Ranges are [begin, end), in bytes from the start of the allocation.
class Provenance {
 public:
  explicit Provenance(std::uint64_t bytes) : bytes_(bytes) {}

  void write(std::uint64_t begin, std::uint64_t end, Source source);
  /// For a write that reaches only some bytes of the range. It takes none away from the kernels.
  void write_within(std::uint64_t begin, std::uint64_t end, Source source);
  /// For a plain copy. `from` may be this one.
  void copy(const Provenance& from, std::uint64_t from_begin, std::uint64_t begin, std::uint64_t bytes);

  /// What a copy that converts or permutes the range makes of it.
  [[nodiscard]] Source when_rearranged(std::uint64_t begin, std::uint64_t end) const;
  [[nodiscard]] std::uint64_t count(std::uint64_t begin, std::uint64_t end, Source source) const;
  [[nodiscard]] Writers writers(std::uint64_t begin, std::uint64_t end) const;

  std::int64_t input = -1;  ///< Its label, if the allocation is an input.
  bool follows_inputs = false;
  bool was_written = false;

  // By the launch that is running.
  bool is_being_read = false;
  bool is_being_written = false;

 private:
  /// Calls `see(begin, end, source)`.
  template <class See>
  void visit(std::uint64_t begin, std::uint64_t end, const See& see) const;

  std::uint64_t bytes_;
  Source rest_ = Source::kNothing;  ///< Of the bytes that have none in `sources_`.
  RangeMap<std::optional<Source>> sources_;
};

}  // namespace cairn::emu
