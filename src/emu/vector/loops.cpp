#include "emu/vector/loops.h"

#include <cstring>

namespace cairn::emu::vec {
namespace {

template <std::size_t kBytes>
void copy(const Lanes& lanes) {
  std::memmove(lanes.dst, lanes.src[0], lanes.count * kBytes);
}

}  // namespace

Loop find_loop(Op op, Element dst, Element src) {
  switch (op) {
    case Op::kCast:
      return find_cast_loop(dst, src);
    case Op::kAddDeqRelu:
      return add_dequantise_relu;
    case Op::kCopy:
      return element_bits(dst) == 16 ? copy<2> : copy<4>;
    case Op::kDuplicate:
      return find_integer_loop(op, element_bits(dst) == 16 ? Element::kUInt16 : Element::kUInt32);
    case Op::kCompare:
    case Op::kCompareScalar:
    case Op::kSelect:
    case Op::kSelectScalar:
      return find_selection_loop(op, src);
    default:
      const bool integers = dst == src && dst != Element::kHalf && dst != Element::kFloat;
      return integers ? find_integer_loop(op, dst) : find_float_loop(op, dst, src);
  }
}

}  // namespace cairn::emu::vec
