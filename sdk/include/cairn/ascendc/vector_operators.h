// `dst = a + b` and its like, over whole tensors.
#pragma once

#include "cairn/ascendc/vector_arithmetic.h"
#include "cairn/ascendc/vector_select.h"

namespace cairn::sdk::vec {

/// An operator's right-hand side. An operator can have no default argument, but this conversion can.
template <class T>
struct Placed {
  Placed(const AscendC::LocalTensor<T>& tensor, Site site = Site()) : tensor(tensor), site(site) {}
  const AscendC::LocalTensor<T>& tensor;
  Site site;
};

/// Its alias keeps T from being deduced, so that the conversion applies.
template <class T>
using RightSide = std::enable_if_t<true, Placed<T>>;

/// An operation that waits to be assigned to its destination.
template <class T, Op kOp>
struct Pending {
  const AscendC::LocalTensor<T>& left;
  Placed<T> right;
  AscendC::CMPMODE mode = {};

  template <class U>
  void assign_to(const AscendC::LocalTensor<U>& dst) const {
    const auto count = static_cast<int32_t>(dst.GetSize());
    if constexpr (kOp == Op::kAdd) AscendC::Add(dst, left, right.tensor, count, right.site);
    if constexpr (kOp == Op::kSub) AscendC::Sub(dst, left, right.tensor, count, right.site);
    if constexpr (kOp == Op::kMul) AscendC::Mul(dst, left, right.tensor, count, right.site);
    if constexpr (kOp == Op::kDiv) AscendC::Div(dst, left, right.tensor, count, right.site);
    if constexpr (kOp == Op::kAnd)
      AscendC::And(lanes(dst), lanes(left), lanes(right.tensor), lanes(dst).GetSize(), right.site);
    if constexpr (kOp == Op::kOr)
      AscendC::Or(lanes(dst), lanes(left), lanes(right.tensor), lanes(dst).GetSize(), right.site);
    if constexpr (kOp == Op::kCompare) AscendC::Compare(dst, left, right.tensor, mode, left.GetSize(), right.site);
  }

 private:
  static auto lanes(const AscendC::LocalTensor<T>& tensor) {
    return tensor.template ReinterpretCast<std::conditional_t<takes_words_as_pairs<T>(kOp), uint16_t, T>>();
  }
};

}  // namespace cairn::sdk::vec

#define CAIRN_OPERATOR(symbol, op, ...)                                                     \
  template <class T>                                                                        \
  cairn_vec::Pending<T, cairn_vec::Op::op> operator symbol(const LocalTensor<T>& left,      \
                                                           cairn_vec::RightSide<T> right) { \
    return {left, right, __VA_ARGS__};                                                      \
  }

namespace AscendC {

CAIRN_OPERATOR(+, kAdd, {})
CAIRN_OPERATOR(-, kSub, {})
CAIRN_OPERATOR(*, kMul, {})
CAIRN_OPERATOR(/, kDiv, {})
CAIRN_OPERATOR(&, kAnd, {})
CAIRN_OPERATOR(|, kOr, {})
CAIRN_OPERATOR(<, kCompare, CMPMODE::LT)
CAIRN_OPERATOR(>, kCompare, CMPMODE::GT)
CAIRN_OPERATOR(==, kCompare, CMPMODE::EQ)
CAIRN_OPERATOR(<=, kCompare, CMPMODE::LE)
CAIRN_OPERATOR(>=, kCompare, CMPMODE::GE)
CAIRN_OPERATOR(!=, kCompare, CMPMODE::NE)

}  // namespace AscendC

#undef CAIRN_OPERATOR
