// The inner loop of a matrix product, which Mmad and the tile IR's `dot` share.

// Highway includes this file once for each target.
#if defined(CAIRN_EMU_CUBE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_EMU_CUBE_PRODUCT_INL_H
#undef CAIRN_EMU_CUBE_PRODUCT_INL_H
#else
#define CAIRN_EMU_CUBE_PRODUCT_INL_H
#endif

#include <hwy/highway.h>

#include "emu/vector/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::cube::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = vec::HWY_NAMESPACE;

/// Adds the product of kHeight rows of `a`, which are `a_stride` lanes apart, and a panel of `depth` rows of kVectors
/// vectors. The sums stay in registers, and each is made in the order of k.
template <class Arithmetic, class Lane, class Vector, std::size_t kHeight, std::size_t kVectors>
HWY_INLINE void add_products(Vector (&sums)[kHeight][kVectors], const Lane* a, std::size_t a_stride, const Lane* panel,
                             std::size_t depth) {
  const hn::ScalableTag<Lane> tag;
#pragma unroll 2
  for (std::size_t k = 0; k < depth; ++k, panel += kVectors * simd::kStep) {
    Vector row[kVectors];
#pragma unroll
    for (std::size_t j = 0; j < kVectors; ++j) row[j] = hn::LoadU(tag, panel + j * simd::kStep);
#pragma unroll
    for (std::size_t i = 0; i < kHeight; ++i) {
      const Vector factor = hn::Set(tag, a[i * a_stride + k]);
#pragma unroll
      for (std::size_t j = 0; j < kVectors; ++j) sums[i][j] = Arithmetic::multiply_add(factor, row[j], sums[i][j]);
    }
  }
}

}  // namespace cairn::emu::cube::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
