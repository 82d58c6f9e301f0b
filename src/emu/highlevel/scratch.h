// A high-level call as a sequence of basic vector instructions, with its scratch.
//
//   if (Core::skips(CoreKind::kVector, "Sigmoid", site)) return;
//   Sequence s("Sigmoid", site);
//   s.use_scratch(scratch, scratch_for(1, src.bytes()), {dst}, {src});
//   s.in_passes(src.count, 64, [&](std::int64_t first, std::int64_t count) {
//     const Span sum = s.temporary(src.element, count);
//     s.muls(sum, src.part(first, count), -1);
//     ...
//   });
//
// Intermediate values live in Core::spare_ub(), so a call never needs more scratch than the vendor's code does.
// The kernel's own scratch is only checked and overwritten.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "cairn/ascendc/scratch_size.h"
#include "cairn/ascendc/span.h"
#include "cairn/ascendc/vector_calls.h"
#include "emu/core.h"
#include "emu/vector/loops.h"

namespace cairn::emu::highlevel {

using sdk::Scratch;
using sdk::scratch_for;
using sdk::ScratchSize;
using sdk::Span;
using sdk::vec::Comparison;
using sdk::vec::Op;
using sdk::vec::Rounding;

/// The bits of `value` as an element of at most 32 bits. A floating type rounds to nearest.
[[nodiscard]] std::uint32_t bits_of(double value, Element element);

[[nodiscard]] inline sdk::vec::Operand operand(const Span& span, std::int64_t block_stride = 1,
                                               std::int64_t repeat_stride = 8) {
  return {span.ref, span.element, block_stride, repeat_stride};
}

[[nodiscard]] inline bool overlap(const Span& a, const Span& b) {
  return a.ref.memory == b.ref.memory && a.count > 0 && b.count > 0 && a.ref.address < b.ref.address + b.bytes() &&
         b.ref.address < a.ref.address + a.bytes();
}

/// While it lives, every instruction's findings carry `name`. A core has one at a time: pass it to shared steps.
/// It starts and ends with the mask full and in normal mode.
class Sequence {
 public:
  /// `name` is a literal.
  Sequence(const char* name, Site site);
  /// Overwrites the scratch, on the vector pipe, with undefined data.
  ~Sequence();
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;

  /// For faults and warnings about the call's arguments.
  [[nodiscard]] Core& core() const { return core_; }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] Site site() const { return site_; }

  /// Claims up to `size.most` bytes of the scratch. Less than `size.least` is a warning, and less than a block an
  /// error; with `is_documented`, the figure is the vendor's and both are errors. An output in the first `size.least`
  /// bytes is an error, and any other overlap with an operand a warning.
  void use_scratch(const Scratch& scratch, ScratchSize size, std::initializer_list<Span> outputs,
                   std::initializer_list<Span> inputs, bool is_documented = false);

  /// Leaves a source undefined, for a call with isReuseSource. Call it after the last step.
  void reuse(const Span& source);

  /// Calls `pass(first, count)` over `total` units, such as elements or rows, in multiples of `step`: as many at a time
  /// as the scratch allows, and at most `most`. A pass's temporaries end with it.
  template <class Pass>
  void in_passes(std::int64_t total, std::int64_t step, const Pass& pass, std::int64_t most = 8192) {
    const std::int64_t length = pass_length(total, step, most);
    for (std::int64_t first = 0; first < total; first += length) {
      const std::int64_t mark = next_spare_;
      pass(first, std::min(length, total - first));
      next_spare_ = mark;
    }
  }

  /// Room for `count` elements, rounded up to whole repeats. It holds whatever an earlier call left there.
  [[nodiscard]] Span temporary(Element element, std::int64_t count);
  [[nodiscard]] Span temporary(const Span& like) { return temporary(like.element, like.count); }

  // Basic instructions over `dst.count` elements. The chip must have the operation for these types.
  void unary(Op op, const Span& dst, const Span& src);
  void binary(Op op, const Span& dst, const Span& src0, const Span& src1);
  void with_scalar(Op op, const Span& dst, const Span& src, double scalar);
  void add(const Span& dst, const Span& a, const Span& b) { binary(Op::kAdd, dst, a, b); }
  void sub(const Span& dst, const Span& a, const Span& b) { binary(Op::kSub, dst, a, b); }
  void mul(const Span& dst, const Span& a, const Span& b) { binary(Op::kMul, dst, a, b); }
  void div(const Span& dst, const Span& a, const Span& b) { binary(Op::kDiv, dst, a, b); }
  void adds(const Span& dst, const Span& src, double scalar) { with_scalar(Op::kAdds, dst, src, scalar); }
  void muls(const Span& dst, const Span& src, double scalar) { with_scalar(Op::kMuls, dst, src, scalar); }
  void exp(const Span& dst, const Span& src) { unary(Op::kExp, dst, src); }
  void fill(const Span& dst, double value) { with_scalar(Op::kDuplicate, dst, {}, value); }
  /// Of 16- or 32-bit elements.
  void copy(const Span& dst, const Span& src) { unary(Op::kCopy, dst, src); }
  void cast(const Span& dst, const Span& src, Rounding rounding = Rounding::kNone);

  /// `src` itself if it is float, else a temporary with its values.
  [[nodiscard]] Span widened(const Span& src);
  /// Where to compute a float result for `dst`: itself, or a temporary. `narrow` then rounds it into `dst`.
  [[nodiscard]] Span wide_place(const Span& dst);
  void narrow(const Span& dst, const Span& wide);

  /// A bit for each element of `src`, which must be a temporary: Compare reads whole repeats.
  [[nodiscard]] Span compare(const Span& src, Comparison comparison, double scalar);
  /// Takes `if_set` where the bit is 1.
  void select(const Span& dst, const Span& bits, const Span& if_set, const Span& otherwise);
  void select(const Span& dst, const Span& bits, const Span& if_set, double otherwise);

  /// `dst[r][c] = src[r][c] op row[c]` over `rows` rows of `row.count` elements, all of one type.
  /// The rows of both are `pitch` elements apart, which is a whole number of blocks.
  void each_row(Op op, const Span& dst, const Span& src, const Span& row, std::int64_t rows, std::int64_t pitch);
  /// `dst[r][c] = src[r][c] op column[r]` over `column.count` rows of `width` elements: a Brcb, and then the same.
  void each_column(Op op, const Span& dst, const Span& src, const Span& column, std::int64_t width, std::int64_t pitch);

  /// Runs `loop`, which is none of the chip's, as one instruction that costs `steps` basic ones.
  /// A result is undefined if that lane of a source is. `src1` may be empty.
  void evaluate(vec::Loop loop, std::uint32_t steps, const Span& dst, const Span& src0, const Span& src1 = {});

  /// Any element-wise instruction, with its own mask and strides.
  void run(const sdk::vec::Call& call);
  /// Call this after any other entry point, such as sdk::vec::reduce_groups. It orders the step before the next.
  void end_step();

 private:
  [[nodiscard]] std::int64_t pass_length(std::int64_t total, std::int64_t step, std::int64_t most) const;
  void over_rows(Op op, const Span& dst, const Span& src, const Span& other, bool is_column, std::int64_t rows,
                 std::int64_t width, std::int64_t pitch);

  void overwrite(const LocalRef& tensor, std::int64_t bytes, const char* role);

  Core& core_;
  Core::Enclosure enclosure_;
  const char* name_;
  Site site_;
  bool needs_barriers_;
  std::int64_t next_spare_;
  Scratch claimed_;  ///< What the call overwrites.
  std::int64_t offered_bytes_ = 0;
  std::int64_t wanted_bytes_ = 0;
};

}  // namespace cairn::emu::highlevel
