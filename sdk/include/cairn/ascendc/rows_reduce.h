// Reductions along an axis.
#pragma once

#include "cairn/ascendc/rows_forms.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1, inner, n;
};

struct MeanParams {
  uint32_t outter = 1, inner, n;
};

namespace Pattern::Reduce {

/// A result for each row.
struct AR {};
/// A result for each column.
struct RA {};

// Code that several chips share names these too. No call of the 910B takes them.
struct R;
struct ARA;
struct ARAR;
struct ARARA;
struct ARARAR;
struct ARARARA;
struct ARARARAR;
struct ARARARARA;
struct RAR;
struct RARA;
struct RARAR;
struct RARARA;
struct RARARAR;
struct RARARARA;

}  // namespace Pattern::Reduce

}  // namespace AscendC

#define CAIRN_REDUCE_AXIS(TMP, scratch, name, kind, ...)                                                              \
  template <class T, class Axes, bool isReuseSource = false>                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const uint32_t srcShape[], bool srcInnerPad,  \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                             \
    using cairn_rows::of;                                                                                             \
    CAIRN_TAKES(name with a pattern, T, __VA_ARGS__);                                                                 \
    CAIRN_TAKES(name, Axes, Pattern::Reduce::AR, Pattern::Reduce::RA);                                                \
    cairn_rows::reduce_axis({#name, cairn_rows::Reduction::kind, scratch, of(dst), of(src), isReuseSource}, srcShape, \
                            std::is_same_v<Axes, Pattern::Reduce::AR>, srcInnerPad, site);                            \
  }

#define CAIRN_REDUCE_AXES(TMP, scratch)                            \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceSum, kSum, float)          \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceMean, kMean, float)        \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceProd, kProduct, float)     \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceMax, kMax, half, float)    \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceMin, kMin, half, float)    \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceAny, kAny, uint8_t, float) \
  CAIRN_REDUCE_AXIS(TMP, scratch, ReduceAll, kAll, uint8_t, float)

#define CAIRN_SUMS(TMP, scratch)                                                                                       \
  template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>                    \
  void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const SumParams& params,                        \
           cairn::sdk::Site site = cairn::sdk::Site()) {                                                               \
    using cairn_rows::of;                                                                                              \
    CAIRN_TAKES(Sum, T, half, float);                                                                                  \
    cairn_rows::sum_rows({"Sum", cairn_rows::Reduction::kSum, scratch, of(dst), of(src)},                              \
                         {params.outter, params.inner, params.n}, false, site);                                        \
  }                                                                                                                    \
  template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1> \
  void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const MeanParams& params,                      \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                              \
    using cairn_rows::of;                                                                                              \
    CAIRN_TAKES(Mean, T, half, float);                                                                                 \
    CAIRN_TAKES(Mean as accType, accType, half, float);                                                                \
    static_assert(sizeof(PrimT<accType>) >= sizeof(PrimT<T>), "on the 910B, Mean takes only an accType as wide as T"); \
    cairn_rows::sum_rows({"Mean", cairn_rows::Reduction::kMean, scratch, of(dst), of(src)},                            \
                         {params.outter, params.inner, params.n}, sizeof(PrimT<accType>) > sizeof(PrimT<T>), site);    \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false>                                                                       \
  void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                 \
                    TMP() uint32_t calCount, cairn::sdk::Site site = cairn::sdk::Site()) {                             \
    using cairn_rows::of;                                                                                              \
    CAIRN_TAKES(ReduceXorSum, T, int16_t);                                                                             \
    cairn_rows::sum_of_xor({"ReduceXorSum", cairn_rows::Reduction::kSum, scratch, of(dst), of(src0), isReuseSource},   \
                           of(src1), calCount, site);                                                                  \
  }

namespace AscendC {

CAIRN_BOTH_FORMS(CAIRN_REDUCE_AXES)
CAIRN_BOTH_FORMS(CAIRN_SUMS)

}  // namespace AscendC

#undef CAIRN_REDUCE_AXIS
#undef CAIRN_REDUCE_AXES
#undef CAIRN_SUMS
