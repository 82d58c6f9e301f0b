// The raw intrinsics in which each lane of the result comes from the same lane of the sources.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "emu/core.h"
#include "emu/vector/raw/operands.h"
#include "tensor/float16.h"

namespace cairn::sdk::raw {

using emu::Core;
using vec::Call;
using vec::Comparison;
using vec::Op;
using vec::Rounding;
using enum Element;

bool takes(const char* name, const Ub& pointer, Types types) {
  if (Core::skips(CoreKind::kVector, name, pointer.site)) return false;
  if ((types & types_of({pointer.element})) != 0) return true;
  std::vector<const char*> names;
  for (; types != 0; types &= types - 1) names.push_back(element_name(static_cast<Element>(std::countr_zero(types))));
  Core::begin(name, Pipe::kVector, pointer.site)
      .fault("element-type",
             fmt::format("an operand points to {}, but the chip takes only {} there", element_name(pointer.element),
                         fmt::join(names, ", ")),
             "Convert the data first, or cast the pointer if it has the wrong type.");
}

namespace {

constexpr Types kArithmetic = kFloats | types_of({kInt16, kInt32});
constexpr Types kBitwise = types_of({kInt16, kUInt16});
constexpr Types kComparable = kFloats | types_of({kInt32});

double value_of(const Number& number) {
  const auto low = static_cast<std::uint32_t>(number.bits);
  if (number.element == kHalf) return float_from_half(low);
  if (number.element == kBFloat16) return float_from_bfloat16(low);
  return number.element == kFloat ? std::bit_cast<float>(low) : std::bit_cast<double>(number.bits);
}

/// As C++ converts an argument.
std::uint32_t bits_as(Element element, const Number& number) {
  if (number.element == element) return number.bits;
  const double value = value_of(number);
  if (element == kHalf) return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
  if (element == kBFloat16) return bfloat16_from_float(static_cast<float>(value));
  if (element == kFloat) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const auto whole = std::fabs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0;
  return element_bits(element) == 16 ? static_cast<std::uint16_t>(whole) : static_cast<std::uint32_t>(whole);
}

Ub as(Element element, Ub pointer) {
  pointer.element = element;
  return pointer;
}

/// The types that sources may have beside `dst`: its own, or half where a float accumulates.
Types sources_for(Op op, const Ub& dst) {
  return types_of({dst.element, (op == Op::kMulAddDst || op == Op::kAxpy) ? kHalf : dst.element});
}

/// And, Or and Not take any pointers, and work on 16-bit lanes.
Ub for_operation(Op op, const Ub& pointer) {
  return op == Op::kAnd || op == Op::kOr || op == Op::kNot ? as(kUInt16, pointer) : pointer;
}

struct UnaryStrides {
  std::uint16_t dst_block, src_block, dst_repeat, src_repeat;
};
struct BinaryStrides {
  std::uint8_t dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat;
};

Call unary(const char* name, Op op, const Ub& dst, const Ub& src, std::int64_t repeats, UnaryStrides strides) {
  return {name, op, over(repeats), operand(dst, strides.dst_block, strides.dst_repeat),
          operand(src, strides.src_block, strides.src_repeat)};
}

Call binary(const char* name, Op op, const Ub& dst, const Ub& src0, const Ub& src1, std::int64_t repeats,
            BinaryStrides strides) {
  return {name,
          op,
          over(repeats),
          operand(dst, strides.dst_block, strides.dst_repeat),
          operand(src0, strides.src0_block, strides.src0_repeat),
          operand(src1, strides.src1_block, strides.src1_repeat)};
}

void run_unary(const char* name, Op op, Types types, const Ub& dst, const Ub& src, const Number& scalar,
               std::int64_t repeats, UnaryStrides strides) {
  const Ub to = for_operation(op, dst), from = for_operation(op, src);
  if (!takes(name, to, types) || !takes(name, from, sources_for(op, to))) return;
  Call call = unary(name, op, to, from, repeats, strides);
  call.scalar = bits_as(from.element, scalar);
  op == Op::kCopy ? vec::copy(call, dst.site) : vec::compute(call, dst.site);
}

void run_binary(const char* name, Op op, Types types, const Ub& dst, const Ub& src0, const Ub& src1,
                std::int64_t repeats, BinaryStrides strides) {
  const Ub to = for_operation(op, dst), first = for_operation(op, src0), second = for_operation(op, src1);
  if (!takes(name, to, types) || !takes(name, first, sources_for(op, to)) ||
      !takes(name, second, types_of({first.element}))) {
    return;
  }
  vec::compute(binary(name, op, to, first, second, repeats, strides), dst.site);
}

template <class Mode>
Call in_mode(Call call, Mode mode) {
  call.mode = static_cast<std::uint8_t>(mode);
  return call;
}

}  // namespace

// The intrinsics differ only in name, operation and types, and each must be a function: hence these macros.
// NOLINTBEGIN(modernize-avoid-variadic-functions, cert-dcl50-cpp): the header says why.

#define CAIRN_UNARY_STRIDES \
  int64_t repeats, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define CAIRN_BINARY_STRIDES                                                                                           \
  int64_t repeats, uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, \
      uint8_t src1_repeat
#define CAIRN_UNARY_EXTENT \
  repeats, { dst_block, src_block, dst_repeat, src_repeat }
#define CAIRN_BINARY_EXTENT \
  repeats, { dst_block, src0_block, src1_block, dst_repeat, src0_repeat, src1_repeat }

#define CAIRN_UNARY(name, op, types)                                  \
  void name(Ub dst, Ub src, CAIRN_UNARY_STRIDES, ...) {               \
    run_unary(#name, Op::op, types, dst, src, 0, CAIRN_UNARY_EXTENT); \
  }
CAIRN_UNARY(vexp, kExp, kFloats)
CAIRN_UNARY(vln, kLn, kFloats)
CAIRN_UNARY(vabs, kAbs, kFloats)
CAIRN_UNARY(vsqrt, kSqrt, kFloats)
CAIRN_UNARY(vrsqrt, kRsqrt, kFloats)
CAIRN_UNARY(vrec, kReciprocal, kFloats)
CAIRN_UNARY(vrelu, kRelu, kComparable)
CAIRN_UNARY(vnot, kNot, kBitwise)
CAIRN_UNARY(vcopy, kCopy, kMovable)

#define CAIRN_WITH_SCALAR(name, op, types)                                 \
  void name(Ub dst, Ub src, Number scalar, CAIRN_UNARY_STRIDES, ...) {     \
    run_unary(#name, Op::op, types, dst, src, scalar, CAIRN_UNARY_EXTENT); \
  }
CAIRN_WITH_SCALAR(vadds, kAdds, kArithmetic)
CAIRN_WITH_SCALAR(vmuls, kMuls, kArithmetic)
CAIRN_WITH_SCALAR(vmaxs, kMaxs, kArithmetic)
CAIRN_WITH_SCALAR(vmins, kMins, kArithmetic)
CAIRN_WITH_SCALAR(vlrelu, kLeakyRelu, kFloats)
CAIRN_WITH_SCALAR(vaxpy, kAxpy, kFloats)
CAIRN_WITH_SCALAR(vshl, kShiftLeft, kWords)

#define CAIRN_BINARY(name, op, types)                                       \
  void name(Ub dst, Ub src0, Ub src1, CAIRN_BINARY_STRIDES, ...) {          \
    run_binary(#name, Op::op, types, dst, src0, src1, CAIRN_BINARY_EXTENT); \
  }
CAIRN_BINARY(vadd, kAdd, kArithmetic)
CAIRN_BINARY(vsub, kSub, kArithmetic)
CAIRN_BINARY(vmul, kMul, kArithmetic)
CAIRN_BINARY(vdiv, kDiv, kFloats)
CAIRN_BINARY(vmax, kMax, kArithmetic)
CAIRN_BINARY(vmin, kMin, kArithmetic)
CAIRN_BINARY(vand, kAnd, kBitwise)
CAIRN_BINARY(vor, kOr, kBitwise)
CAIRN_BINARY(vaddrelu, kAddRelu, kFloats | types_of({kInt16}))
CAIRN_BINARY(vsubrelu, kSubRelu, kFloats | types_of({kInt16}))
CAIRN_BINARY(vmla, kMulAddDst, kFloats)
CAIRN_BINARY(vmadd, kFusedMulAdd, kFloats)
CAIRN_BINARY(vmaddrelu, kMulAddRelu, kFloats)

// A conversion has its types in its name.
#define CAIRN_BINARY_CONVERSION(name, op, from, to)                                                                  \
  void name(Ub dst, Ub src0, Ub src1, CAIRN_BINARY_STRIDES, ...) {                                                   \
    vec::compute(binary(#name, Op::op, as(to, dst), as(from, src0), as(from, src1), CAIRN_BINARY_EXTENT), dst.site); \
  }
CAIRN_BINARY_CONVERSION(vadddeqrelu, kAddDeqRelu, kInt32, kHalf)
CAIRN_BINARY_CONVERSION(vmulconv_f162s8, kMul, kHalf, kInt8)
CAIRN_BINARY_CONVERSION(vmulconv_f162u8, kMul, kHalf, kUInt8)
CAIRN_BINARY_CONVERSION(vaddreluconv_f322f16, kAddRelu, kFloat, kHalf)
CAIRN_BINARY_CONVERSION(vaddreluconv_f162s8, kAddRelu, kHalf, kInt8)
CAIRN_BINARY_CONVERSION(vaddreluconv_s162s8, kAddRelu, kInt16, kInt8)
CAIRN_BINARY_CONVERSION(vsubreluconv_f322f16, kSubRelu, kFloat, kHalf)
CAIRN_BINARY_CONVERSION(vsubreluconv_f162s8, kSubRelu, kHalf, kInt8)
CAIRN_BINARY_CONVERSION(vsubreluconv_s162s8, kSubRelu, kInt16, kInt8)

#define CAIRN_CONVERSION(name, from, to, rounding)                                             \
  void name(Ub dst, Ub src, CAIRN_UNARY_STRIDES, ...) {                                        \
    const Call call = unary(#name, Op::kCast, as(to, dst), as(from, src), CAIRN_UNARY_EXTENT); \
    vec::compute(in_mode(call, Rounding::rounding), dst.site);                                 \
  }
#define CAIRN_CONVERSIONS(name, from, to)     \
  CAIRN_CONVERSION(name##r, from, to, kRint)  \
  CAIRN_CONVERSION(name##f, from, to, kFloor) \
  CAIRN_CONVERSION(name##c, from, to, kCeil)  \
  CAIRN_CONVERSION(name##a, from, to, kRound) \
  CAIRN_CONVERSION(name##z, from, to, kTrunc)
CAIRN_CONVERSION(vconv_s42f16, kInt4, kHalf, kNone)
CAIRN_CONVERSION(vconv_s82f16, kInt8, kHalf, kNone)
CAIRN_CONVERSION(vconv_u82f16, kUInt8, kHalf, kNone)
CAIRN_CONVERSION(vconv_s162f16, kInt16, kHalf, kNone)
CAIRN_CONVERSION(vconv_s162f32, kInt16, kFloat, kNone)
CAIRN_CONVERSION(vconv_f162s4, kHalf, kInt4, kNone)
CAIRN_CONVERSION(vconv_f162s8, kHalf, kInt8, kNone)
CAIRN_CONVERSION(vconv_f162u8, kHalf, kUInt8, kNone)
CAIRN_CONVERSION(vconv_f162f32, kHalf, kFloat, kNone)
CAIRN_CONVERSION(vconv_bf162f32, kBFloat16, kFloat, kNone)
CAIRN_CONVERSION(vconv_s322s16, kInt32, kInt16, kNone)
CAIRN_CONVERSION(vconv_s322s64, kInt32, kInt64, kNone)
CAIRN_CONVERSION(vconv_s322f32, kInt32, kFloat, kNone)
CAIRN_CONVERSION(vconv_deq, kInt32, kHalf, kNone)
CAIRN_CONVERSION(vconv_f322f16, kFloat, kHalf, kNone)
CAIRN_CONVERSION(vconv_f322f16o, kFloat, kHalf, kOdd)
CAIRN_CONVERSION(vconv_s642s32, kInt64, kInt32, kNone)
CAIRN_CONVERSIONS(vconv_s162f16, kInt16, kHalf)
CAIRN_CONVERSIONS(vconv_f162s4, kHalf, kInt4)
CAIRN_CONVERSIONS(vconv_f162s8, kHalf, kInt8)
CAIRN_CONVERSIONS(vconv_f162u8, kHalf, kUInt8)
CAIRN_CONVERSIONS(vconv_f162s16, kHalf, kInt16)
CAIRN_CONVERSIONS(vconv_f162s32, kHalf, kInt32)
CAIRN_CONVERSIONS(vconv_bf162s32, kBFloat16, kInt32)
CAIRN_CONVERSIONS(vconv_s322f32, kInt32, kFloat)
CAIRN_CONVERSIONS(vconv_f322s16, kFloat, kInt16)
CAIRN_CONVERSIONS(vconv_f322s32, kFloat, kInt32)
CAIRN_CONVERSIONS(vconv_f322s64, kFloat, kInt64)
CAIRN_CONVERSIONS(vconv_f322f16, kFloat, kHalf)
CAIRN_CONVERSIONS(vconv_f322bf16, kFloat, kBFloat16)
CAIRN_CONVERSIONS(vconv_f322f32, kFloat, kFloat)
CAIRN_CONVERSIONS(vconv_s642f32, kInt64, kFloat)

#define CAIRN_QUANTISATION(name, has_table, is_high)                                                           \
  void name(Ub dst, Ub src, CAIRN_UNARY_STRIDES, ...) {                                                        \
    vec::quantise_words(unary(#name, Op::kCast, dst, as(kInt16, src), CAIRN_UNARY_EXTENT), has_table, is_high, \
                        dst.site);                                                                             \
  }
CAIRN_QUANTISATION(vconv_deqs162b8h, false, true)
CAIRN_QUANTISATION(vconv_deqs162b8l, false, false)
CAIRN_QUANTISATION(vconv_vdeqs162b8h, true, true)
CAIRN_QUANTISATION(vconv_vdeqs162b8l, true, false)

#define CAIRN_COMPARISONS(suffix, comparison)                                                           \
  void vcmpv_##suffix(Ub dst, Ub src0, Ub src1, CAIRN_BINARY_STRIDES, ...) {                            \
    constexpr const char* kName = "vcmpv_" #suffix;                                                     \
    if (!takes(kName, src0, kComparable) || !takes(kName, src1, types_of({src0.element}))) return;      \
    const Call call = binary(kName, Op::kCompare, as(kUInt8, dst), src0, src1, CAIRN_BINARY_EXTENT);    \
    vec::compare(in_mode(call, comparison), dst.site);                                                  \
  }                                                                                                     \
  void vcmpvs_##suffix(Ub dst, Ub src, Number scalar, CAIRN_UNARY_STRIDES, ...) {                       \
    if (!takes("vcmpvs_" #suffix, src, kComparable)) return;                                            \
    Call call = unary("vcmpvs_" #suffix, Op::kCompareScalar, as(kUInt8, dst), src, CAIRN_UNARY_EXTENT); \
    call.scalar = bits_as(src.element, scalar);                                                         \
    vec::compare(in_mode(call, comparison), dst.site);                                                  \
  }                                                                                                     \
  void vcmp_##suffix(Ub src0, Ub src1, CAIRN_BINARY_STRIDES, ...) {                                     \
    constexpr const char* kName = "vcmp_" #suffix;                                                      \
    if (!takes(kName, src0, kFloats) || !takes(kName, src1, types_of({src0.element}))) return;          \
    const Call call = binary(kName, Op::kCompare, src0, src0, src1, CAIRN_BINARY_EXTENT);               \
    vec::compare_to_register(in_mode(call, comparison), src0.site);                                     \
  }
CAIRN_COMPARISONS(lt, Comparison::kLess)
CAIRN_COMPARISONS(gt, Comparison::kGreater)
CAIRN_COMPARISONS(eq, Comparison::kEqual)
CAIRN_COMPARISONS(le, Comparison::kLessEqual)
CAIRN_COMPARISONS(ge, Comparison::kGreaterEqual)
CAIRN_COMPARISONS(ne, Comparison::kNotEqual)

void vshr(Ub dst, Ub src, Number places, CAIRN_UNARY_STRIDES, bool rounds) {
  run_unary("vshr", rounds ? Op::kShiftRightRounded : Op::kShiftRight, kWords, dst, src, places, CAIRN_UNARY_EXTENT);
}

void vector_dup(Ub dst, Number scalar, CAIRN_UNARY_STRIDES, ...) {
  run_unary("vector_dup", Op::kDuplicate, kMovable, dst, dst, scalar, CAIRN_UNARY_EXTENT);
}

void vsel(Ub dst, Ub src0, Ub src1, CAIRN_BINARY_STRIDES, Code mode, ...) {
  if (!takes("vsel", dst, kFloats) || !takes("vsel", src0, types_of({dst.element}))) return;
  const Op op = static_cast<vec::Selection>(mode.value) == vec::Selection::kScalar ? Op::kSelectScalar : Op::kSelect;
  const Call call = binary("vsel", op, dst, src0, as(dst.element, src1), CAIRN_BINARY_EXTENT);
  vec::select_by_register(in_mode(call, mode.value), ub_at(src1.address), dst.site);
}

// NOLINTEND(modernize-avoid-variadic-functions, cert-dcl50-cpp)

void get_cmpmask(Ub dst) { vec::get_compare_register(ub_at(dst.address), dst.site); }
void set_cmpmask(Ub src) { vec::set_compare_register(ub_at(src.address), src.site); }

}  // namespace cairn::sdk::raw
