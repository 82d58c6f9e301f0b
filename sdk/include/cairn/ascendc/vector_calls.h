// The emulator's entry points for vector instructions. `name` is always a literal: the API's name for the call.
#pragma once

#include "cairn/ascendc/abi.h"
#include "cairn/ascendc/vector_operations.h"

namespace cairn::sdk::vec {

/// A tensor with its strides, in blocks. A count form ignores them.
struct Operand {
  LocalRef ref;
  Element element = Element::kOther;
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;
};

/// Which lanes a call asks for. Counts are wider than the API's, so that one out of range is seen before it narrows.
struct Extent {
  enum class Form : uint8_t {
    kCount,    ///< The first `length` elements.
    kLength,   ///< The first `length` lanes of each repeat.
    kBits,     ///< The lanes of each repeat that `bits` has.
    kCurrent,  ///< As the core's mask says.
  };
  Form form = Form::kCurrent;
  int64_t length = 0;
  const uint64_t* bits = nullptr;  ///< The second word is read only for 16-bit lanes.
  int64_t repeats = 1;
};

/// An instruction in which each lane of the result comes from the same lane of the sources.
struct Call {
  const char* name;
  Op op;
  Extent extent;
  Operand dst;
  Operand src0 = {};
  Operand src1 = {};
  uint32_t scalar = 0;  ///< The bits of a value of the source's type.
  uint8_t mode = 0;     ///< A Rounding, a Comparison or a Selection.
};

/// In the order of Ascend C's SELMODE.
enum class Selection : uint8_t { kSameBits, kScalar, kTensor };

CAIRN_VECTOR_CALL void compute(const Call& call, Site site);
CAIRN_VECTOR_CALL void compare(const Call& call, Site site);
/// Compares one repeat into the compare register; `call.dst` is unused.
CAIRN_VECTOR_CALL void compare_to_register(const Call& call, Site site);
CAIRN_VECTOR_CALL void select(const Call& call, const LocalRef& choices, Site site);
/// The compare register gives what `call.mode` lacks: the bits, the scalar, or the address of the bits.
CAIRN_VECTOR_CALL void select_by_register(const Call& call, const LocalRef& choices, Site site);
CAIRN_VECTOR_CALL void get_compare_register(const LocalRef& dst, Site site);
CAIRN_VECTOR_CALL void set_compare_register(const LocalRef& src, Site site);

CAIRN_EXPORT void set_mask_mode(bool counter, Site site);
CAIRN_EXPORT void set_mask_bits(const char* name, uint64_t high, uint64_t low, Site site);
CAIRN_EXPORT void set_mask_length(int64_t length, uint32_t element_bytes, Site site);

/// Bits of the CTRL register.
inline constexpr int kKeepsInfinitiesBit = 48;
inline constexpr int kWrapsCastsBit = 59;
CAIRN_EXPORT uint16_t& scalar_atomic_type();

/// `bits` are a half, a `quantisation`, or the address in blocks of 16 of those.
CAIRN_EXPORT void set_cast_scale(uint64_t bits, Site site);
inline constexpr int kQuantisationOffsetBit = 37;
inline constexpr int kQuantisationSignBit = 46;
constexpr uint64_t quantisation(float scale, int16_t offset, bool is_signed) {
  return __builtin_bit_cast(uint32_t, scale) | static_cast<uint64_t>(offset & 511) << kQuantisationOffsetBit |
         uint64_t{is_signed} << kQuantisationSignBit;
}
/// From int16_t to bytes, which fill one half of each block of dst.
CAIRN_VECTOR_CALL void quantise_words(const Call& call, bool has_table, bool fills_high_halves, Site site);

/// BilinearInterpolation: each row of dst is the weighted sum of `extent.repeats` gathered repeats of halves.
struct Interpolation {
  Operand dst;
  LocalRef src;
  LocalRef offsets;
  LocalRef weights;
  LocalRef scratch;
  Extent extent;
  int64_t rows;
  int64_t row_stride;  ///< In elements.
  bool has_weight_for_each_block;
};
CAIRN_VECTOR_CALL void interpolate(const Interpolation& call, Site site);

/// In counter mode, the count is that of each repeat.
CAIRN_VECTOR_CALL void copy(const Call& call, Site site);
CAIRN_VECTOR_CALL void fill_indices(const Operand& dst, uint32_t first, const Extent& extent, Site site);
CAIRN_VECTOR_CALL void broadcast_blocks(const Operand& dst, const LocalRef& src, int64_t repeats, Site site);
CAIRN_VECTOR_CALL void gather(const Operand& dst, const LocalRef& src, const LocalRef& offsets, uint32_t base_bytes,
                              const Extent& extent, Site site);
CAIRN_VECTOR_CALL void gather_blocks(const Operand& dst, const LocalRef& src, const LocalRef& offsets, int64_t repeats,
                                     Site site);

struct GatherMaskCall {
  LocalRef dst;
  Operand src;
  int64_t repeats;
  bool counted;  ///< A repeat has `count` elements instead of 256 B.
  uint32_t count;
  int64_t built_in_pattern;
  const Operand* pattern;  ///< Null for the built-in one.
  bool keeps_mask = false;
};
/// Returns how many elements it kept.
CAIRN_VECTOR_CALL uint64_t gather_mask(const GatherMaskCall& call, Site site);

/// In the order of Ascend C's ReduceType and ReduceOrder.
enum class Reducer : uint8_t { kSum, kMax, kMin };
enum class Order : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };

/// What becomes one result. The sum of all goes only to its register.
enum class Group : uint8_t { kPair, kBlock, kRepeat, kAll };

struct Reduction {
  const char* name;
  Reducer reducer;
  Extent extent;
  Operand dst;  ///< Its repeat_stride counts the results of one repeat.
  Operand src;
  Order order = Order::kValue;
};
CAIRN_VECTOR_CALL void reduce_groups(const Reduction& call, Group group, Site site);
CAIRN_VECTOR_CALL void reduce_all(const Reduction& call, const LocalRef& work, Site site);

/// What the last reduction left for the scalar unit, as the bits of its element type; or the last GatherMask.
enum class Result : uint8_t { kSum, kExtreme, kExtremeIndex, kKept };
CAIRN_VECTOR_CALL uint32_t reduction_result(const char* name, Result which, Site site);

}  // namespace cairn::sdk::vec
