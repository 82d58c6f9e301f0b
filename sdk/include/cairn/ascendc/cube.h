// Matrix products on the cube core.
#pragma once

#include "cairn/ascendc/cube_fixpipe.h"
#include "cairn/ascendc/cube_load.h"
#include "cairn/ascendc/cube_other_chips.h"

namespace cairn::sdk {

/// The element of a product's factors.
template <class Sum, class A, class B>
constexpr Element factor_of() {
  using AscendC::PrimT;
  static_assert(std::is_same_v<PrimT<A>, PrimT<B>> &&
                    (std::is_same_v<PrimT<Sum>, float>
                         ? kIsOneOf<PrimT<A>, half, bfloat16_t, float>
                         : std::is_same_v<PrimT<Sum>, int32_t> && kIsOneOf<PrimT<A>, int8_t, AscendC::int4b_t>),
                "on this chip, Mmad makes int32_t from int8_t or int4b_t, and float from half, bfloat16_t or float");
  return element_of<A>();
}

}  // namespace cairn::sdk

namespace AscendC {

inline constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024 - 256;
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0B_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0C_SIZE = 128 * 1024;
inline constexpr uint32_t L0AUF_SIZE = TOTAL_L0A_SIZE;
inline constexpr uint32_t L0BUF_SIZE = TOTAL_L0B_SIZE;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

/// With m = 1, `fm` is a plain row.
template <class T, class U, class S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const MmadParams& sizes,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::mmad({dst.ref(), fm.ref(), filter.ref(), cairn::sdk::factor_of<T, U, S>()}, sizes, site);
}

/// The bias counts only if cmatrixInitVal is false.
template <class T, class U, class S, class V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const LocalTensor<V>& bias,
          const MmadParams& sizes, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::mmad({dst.ref(), fm.ref(), filter.ref(), cairn::sdk::factor_of<T, U, S>(), bias.ref()}, sizes, site);
}

template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                    const MmadParams& sizes, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(std::is_same_v<PrimT<T>, int32_t> && std::is_same_v<PrimT<U>, int8_t>,
                "MmadWithSparse makes int32_t from int8_t");
  cairn::sdk::mmad({dst.ref(), fm.ref(), filter.ref(), cairn::sdk::Element::kInt8, {}, true}, sizes, site);
}

inline void SetHF32Mode(bool is_on, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetHF32Mode", cairn::sdk::CubeRegister::kHf32, is_on, site);
}
inline void SetHF32Mode(HF32Mode mode, cairn::sdk::Site site = cairn::sdk::Site()) {
  SetHF32Mode(mode == HF32Mode::ENABLE, site);
}

/// With true or NEAREST_ZERO, ties go away from zero.
inline void SetHF32TransMode(bool ties_away, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetHF32TransMode", cairn::sdk::CubeRegister::kHf32TiesAway, ties_away, site);
}
inline void SetHF32TransMode(HF32TransMode mode, cairn::sdk::Site site = cairn::sdk::Site()) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, site);
}

/// The order of the fractals changes no result.
inline void SetMMLayoutTransform(bool is_row_major, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetMMLayoutTransform", cairn::sdk::CubeRegister::kMmadOrder, is_row_major, site);
}
inline void SetMMRowMajor(cairn::sdk::Site site = cairn::sdk::Site()) { SetMMLayoutTransform(true, site); }
inline void SetMMColumnMajor(cairn::sdk::Site site = cairn::sdk::Site()) { SetMMLayoutTransform(false, site); }

}  // namespace AscendC
