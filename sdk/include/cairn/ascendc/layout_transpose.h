// Transposes of heads, and changes of format.
#pragma once

#include "cairn/ascendc/layout_calls.h"
#include "cairn/ascendc/rows_forms.h"
#include "cairn/ascendc/tuple.h"
#include "cairn/ascendc/vector_transpose.h"

namespace cairn::sdk::rows {

template <class Sizes>
void change_format(const Move& move, AscendC::TransDataConfig formats, const Sizes& ncdhw, Site site) {
  using AscendC::Std::get;
  const int64_t sizes[] = {int64_t(get<0>(ncdhw)), int64_t(get<1>(ncdhw)), int64_t(get<2>(ncdhw)),
                           int64_t(get<3>(ncdhw)), int64_t(get<4>(ncdhw))};
  change_format(move, formats, &sizes[0], site);
}

template <const AscendC::TransDataConfig& kFormats, class Params>
void trans_data(const Move& move, const Params& params, Site site) {
  static_assert(converts(kFormats), "on the 910B, TransData takes only NCDHW to or from NDC1HWC0 or FRACTAL_Z_3D");
  if constexpr (kFormats.srcFormat == AscendC::DataFormat::NCDHW) {
    change_format(move, kFormats, params.srcLayout.GetShape(), site);
  } else {
    change_format(move, kFormats, params.dstLayout.GetShape(), site);
  }
}

}  // namespace cairn::sdk::rows

#define CAIRN_TRANSPOSE_HEADS(TMP, scratch, name)                                                          \
  template <class T>                                                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() TransposeType transposeType,       \
            const ConfusionTransposeTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {          \
    using cairn_rows::of;                                                                                  \
    CAIRN_TAKES_16_OR_32_BITS(name with a tiling, T);                                                      \
    cairn_rows::transpose_heads({#name, scratch, of(dst), of(src)}, uint8_t(transposeType), tiling, site); \
  }

#define CAIRN_TRANSPOSES(TMP, scratch)                                                                            \
  CAIRN_TRANSPOSE_HEADS(TMP, scratch, Transpose)                                                                  \
  CAIRN_TRANSPOSE_HEADS(TMP, scratch, ConfusionTranspose)                                                         \
  template <const TransDataConfig& config, class T, class U, class S>                                             \
  void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const TransDataParams<U, S>& params, \
                 cairn::sdk::Site site = cairn::sdk::Site()) {                                                    \
    using cairn_rows::of;                                                                                         \
    CAIRN_TAKES(TransData, T, int16_t, uint16_t, half, bfloat16_t);                                               \
    cairn_rows::trans_data<config>({"TransData", scratch, of(dst), of(src)}, params, site);                       \
  }

namespace AscendC {

template <class Source, class Destination>
struct TransDataParams {
  Source srcLayout;
  Destination dstLayout;
};

CAIRN_BOTH_FORMS(CAIRN_TRANSPOSES)

}  // namespace AscendC

#undef CAIRN_TRANSPOSE_HEADS
#undef CAIRN_TRANSPOSES
