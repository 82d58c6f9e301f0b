// Compare, which gives one bit for each lane, and Select, which takes such bits.
#pragma once

#include "cairn/ascendc/vector_params.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace cairn::sdk::vec {

template <class T, class U>
void check_comparison() {
  CAIRN_TAKES(Compare, T, half, float, int32_t);
  static_assert(std::is_integral_v<AscendC::PrimT<U>>,
                "on the 910B, Compare writes its bits only to a tensor of integers, such as uint8_t");
}

template <class T, class U>
void check_selection() {
  CAIRN_TAKES(Select, T, half, float);
  static_assert(std::is_integral_v<AscendC::PrimT<U>>,
                "on the 910B, Select reads its bits only from a tensor of integers, such as uint8_t");
}

}  // namespace cairn::sdk::vec

#define CAIRN_COMPARE_SCALAR(name)                                                                                    \
  template <class T, class U>                                                                                         \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1, CMPMODE mode, uint32_t count,              \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                             \
    cairn_vec::check_comparison<T, U>();                                                                              \
    cairn_vec::compare(cairn_vec::unary(#name, cairn_vec::Op::kCompareScalar, cairn_vec::first(count), dst, src0, {}, \
                                        cairn_vec::bits_of(src1), uint8_t(mode)),                                     \
                       site);                                                                                         \
  }                                                                                                                   \
  template <class T, class U, bool isSetMask = true>                                                                  \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1, CMPMODE mode, cairn_vec::Mask mask,        \
            int64_t repeatTime, const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {        \
    cairn_vec::check_comparison<T, U>();                                                                              \
    cairn_vec::compare(cairn_vec::unary(#name, cairn_vec::Op::kCompareScalar, mask.over(repeatTime), dst, src0,       \
                                        params, cairn_vec::bits_of(src1), uint8_t(mode)),                             \
                       site);                                                                                         \
  }

namespace AscendC {

CAIRN_COMPARE_SCALAR(Compares)
CAIRN_COMPARE_SCALAR(CompareScalar)

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_comparison<T, U>();
  cairn_vec::compare(cairn_vec::binary("Compare", cairn_vec::Op::kCompare, cairn_vec::first(count), dst, src0, src1, {},
                                       uint8_t(mode)),
                     site);
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             cairn_vec::Mask mask, int64_t repeatTime, const BinaryRepeatParams& params,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_comparison<T, U>();
  cairn_vec::compare(cairn_vec::binary("Compare", cairn_vec::Op::kCompare, mask.over(repeatTime), dst, src0, src1,
                                       params, uint8_t(mode)),
                     site);
}

/// Compares one repeat into the compare register.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, cairn_vec::Mask mask,
             const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Compare to the register, T, half, float);
  cairn_vec::compare_to_register(cairn_vec::binary("Compare", cairn_vec::Op::kCompare, mask.over(1, isSetMask), src0,
                                                   src0, src1, params, uint8_t(mode)),
                                 site);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::get_compare_register(dst.ref(), site);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_compare_register(src.ref(), site);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_selection<T, U>();
  cairn_vec::select(
      cairn_vec::binary("Select", cairn_vec::Op::kSelect, cairn_vec::first(count), dst, src0, src1, {}, uint8_t(mode)),
      selMask.ref(), site);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1, SELMODE mode,
            uint32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_selection<T, U>();
  cairn_vec::select(cairn_vec::unary("Select", cairn_vec::Op::kSelectScalar, cairn_vec::first(count), dst, src0, {},
                                     cairn_vec::bits_of(src1), uint8_t(mode)),
                    selMask.ref(), site);
}

// In these two, isSetMask has no effect on the chip.

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, cairn_vec::Mask mask, int64_t repeatTime,
            const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_selection<T, U>();
  cairn_vec::select(cairn_vec::binary("Select", cairn_vec::Op::kSelect, mask.over(repeatTime), dst, src0, src1, params,
                                      uint8_t(mode)),
                    selMask.ref(), site);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, T src1, SELMODE mode,
            cairn_vec::Mask mask, int64_t repeatTime, const BinaryRepeatParams& params,
            cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_selection<T, U>();
  cairn_vec::select(cairn_vec::binary("Select", cairn_vec::Op::kSelectScalar, mask.over(repeatTime), dst, src0, src0,
                                      params, uint8_t(mode), cairn_vec::bits_of(src1)),
                    selMask.ref(), site);
}

// These two use the core's mask and the compare register.

template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeatTime,
            const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Select, T, half, float);
  static_assert(mode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "Select of two tensors has no VSEL_TENSOR_SCALAR_MODE");
  const cairn_vec::Extent extent = cairn_vec::Mask(MASK_PLACEHOLDER).over(repeatTime, false);
  cairn_vec::select_by_register(
      cairn_vec::binary("Select", cairn_vec::Op::kSelect, extent, dst, src0, src1, params, uint8_t(mode)), {}, site);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, int64_t repeatTime,
            const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::check_selection<T, U>();
  const cairn_vec::Extent extent = cairn_vec::Mask(MASK_PLACEHOLDER).over(repeatTime, false);
  const auto mode = uint8_t(SELMODE::VSEL_TENSOR_SCALAR_MODE);
  cairn_vec::select_by_register(
      cairn_vec::binary("Select", cairn_vec::Op::kSelectScalar, extent, dst, src0, src0, params, mode), selMask.ref(),
      site);
}

}  // namespace AscendC

#undef CAIRN_COMPARE_SCALAR
