// Normalisation.
#pragma once

#include "cairn/ascendc/rows_forms.h"
#include "cairn/tiling/rows_structs.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {}, NLCFG_NOBETA = {ReducePattern::AR, -1, true},
                                 NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true},
                                 NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool copies_rest) : isInplace(copies_rest) {}
  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

/// No call of the 910B takes it.
struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec;
};

}  // namespace AscendC

namespace cairn::sdk::rows {

template <class Tiling>
Shape norm_shape(const Tiling& tiling, uint32_t rows_per_pass) {
  return {uint64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength, rows_per_pass};
}

template <class T, class Weight = T>
void check_norm() {
  CAIRN_TAKES(a normalisation, T, half, float);
  static_assert(element_of<Weight>() == element_of<T>() || element_of<Weight>() == Element::kFloat,
                "on the 910B, a normalisation takes only gamma and beta of the source's type, or float");
}

/// For the forms whose shape is [A, R].
template <class T, class U, class Config, class Para>
NormCall configured_norm(const char* name, const Config& config, const Para& para, const Scratch& scratch,
                         float epsilon, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                         const AscendC::LocalTensor<U>& gamma, const AscendC::LocalTensor<U>& beta) {
  check_norm<T, U>();
  return {name,
          {para.aLength, para.rLengthWithPadding, para.rLength},
          scratch,
          false,
          epsilon,
          of(dst),
          of(src),
          config.isNoGamma ? Span() : of(gamma),
          config.isNoBeta ? Span() : of(beta)};
}

}  // namespace cairn::sdk::rows

#define CAIRN_LAYER_NORM(TMP, scratch)                                                                                \
  template <class T, bool isReuseSource = false>                                                                      \
  void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,               \
                 const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, TMP() T epsilon, \
                 const LayerNormTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                         \
    using cairn_rows::of;                                                                                             \
    cairn_rows::check_norm<T>();                                                                                      \
    cairn_rows::normalise_rows(                                                                                       \
        {"LayerNorm", cairn_rows::norm_shape(tiling, tiling.bsCurLength), scratch, isReuseSource, float(epsilon),     \
         of(dst), of(src), of(gamma), of(beta), of(mean), of(variance)},                                              \
        site);                                                                                                        \
  }                                                                                                                   \
  template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>                 \
  void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,           \
                 const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,   \
                 TMP() const LayerNormPara& para, const LayerNormSeparateTiling& tiling,                              \
                 cairn::sdk::Site site = cairn::sdk::Site()) {                                                        \
    using cairn_rows::of;                                                                                             \
    static_assert(!config.isOnlyOutput, "on the 910B, LayerNorm takes only isOnlyOutput = false");                    \
    cairn_rows::NormCall call =                                                                                       \
        cairn_rows::configured_norm("LayerNorm", config, para, scratch, epsilon, dst, src, gamma, beta);              \
    call.shape.rows_per_pass = tiling.aCurLength;                                                                     \
    call.mean = of(mean);                                                                                             \
    (config.isOutputRstd ? call.rstd : call.variance) = of(rstd);                                                     \
    cairn_rows::normalise_rows(call, site);                                                                           \
  }                                                                                                                   \
  template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>                 \
  void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,           \
                 const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,          \
                 const LocalTensor<U>& beta, TMP() float epsilon, const NormalizePara& para,                          \
                 cairn::sdk::Site site = cairn::sdk::Site()) {                                                        \
    using cairn_rows::of;                                                                                             \
    static_assert(!config.isOnlyOutput && config.reducePattern == ReducePattern::AR,                                  \
                  "on the 910B, Normalize takes only ReducePattern::AR and isOnlyOutput = false");                    \
    cairn_rows::NormCall call =                                                                                       \
        cairn_rows::configured_norm("Normalize", config, para, scratch, epsilon, dst, src, gamma, beta);              \
    call.mean = of(mean);                                                                                             \
    call.variance = of(variance);                                                                                     \
    call.rstd = of(rstd);                                                                                             \
    call.is_given = true;                                                                                             \
    cairn_rows::normalise_rows(call, site);                                                                           \
  }

#define CAIRN_OTHER_NORMS(TMP, scratch)                                                                               \
  template <class T, bool isBasicBlock = false>                                                                       \
  void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, TMP() T epsilon,    \
               const RmsNormTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                             \
    using cairn_rows::of;                                                                                             \
    cairn_rows::check_norm<T>();                                                                                      \
    cairn_rows::normalise_rows({"RmsNorm", cairn_rows::norm_shape(tiling, tiling.mainBsLength), scratch, false,       \
                                float(epsilon), of(dst), of(src), of(gamma)},                                         \
                               site);                                                                                 \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                                           \
  void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,                \
                const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,                      \
                const LocalTensor<T>& gamma, TMP() T alpha, T epsilon, const DeepNormTiling& tiling,                  \
                cairn::sdk::Site site = cairn::sdk::Site()) {                                                         \
    using cairn_rows::of;                                                                                             \
    cairn_rows::check_norm<T>();                                                                                      \
    cairn_rows::normalise_rows({"DeepNorm",                                                                           \
                                cairn_rows::norm_shape(tiling, tiling.bsCurLength),                                   \
                                scratch,                                                                              \
                                isReuseSource,                                                                        \
                                float(epsilon),                                                                       \
                                of(dst),                                                                              \
                                of(src),                                                                              \
                                of(gamma),                                                                            \
                                of(beta),                                                                             \
                                of(mean),                                                                             \
                                of(variance),                                                                         \
                                {},                                                                                   \
                                false,                                                                                \
                                of(gx),                                                                               \
                                float(alpha)},                                                                        \
                               site);                                                                                 \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                                           \
  void BatchNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,               \
                 const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, TMP() T epsilon, \
                 const BatchNormTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                         \
    using cairn_rows::of;                                                                                             \
    cairn_rows::check_norm<T>();                                                                                      \
    cairn_rows::normalise_columns({"BatchNorm",                                                                       \
                                   {tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize},                  \
                                   scratch,                                                                           \
                                   false,                                                                             \
                                   float(epsilon),                                                                    \
                                   of(dst),                                                                           \
                                   of(src),                                                                           \
                                   of(gamma),                                                                         \
                                   of(beta),                                                                          \
                                   of(mean),                                                                          \
                                   of(variance)},                                                                     \
                                  site);                                                                              \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false>                                                                      \
  void GroupNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,               \
                 const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, TMP() T epsilon, \
                 const GroupNormTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                         \
    using cairn_rows::of;                                                                                             \
    cairn_rows::check_norm<T>();                                                                                      \
    cairn_rows::normalise_groups({"GroupNorm",                                                                        \
                                  {uint64_t{tiling.n} * tiling.c, tiling.hwAlignSize, tiling.hw, tiling.bsCurLength}, \
                                  scratch,                                                                            \
                                  isReuseSource,                                                                      \
                                  float(epsilon),                                                                     \
                                  of(dst),                                                                            \
                                  of(src),                                                                            \
                                  of(gamma),                                                                          \
                                  of(beta),                                                                           \
                                  of(mean),                                                                           \
                                  of(variance)},                                                                      \
                                 tiling.c, tiling.g, site);                                                           \
  }

#define CAIRN_LAYER_NORM_GRAD(TMP, scratch)                                                                         \
  template <class T, bool isReuseSource = false>                                                                    \
  void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,        \
                     const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,         \
                     const LocalTensor<T>& gamma, TMP() T epsilon, const LayerNormGradTiling& tiling,               \
                     const LayerNormGradShapeInfo& = {}, cairn::sdk::Site site = cairn::sdk::Site()) {              \
    using cairn_rows::of;                                                                                           \
    cairn_rows::check_norm<T>();                                                                                    \
    cairn_rows::norm_gradient({"LayerNormGrad",                                                                     \
                               cairn_rows::norm_shape(tiling, tiling.nohCalSize),                                   \
                               scratch,                                                                             \
                               isReuseSource,                                                                       \
                               float(epsilon),                                                                      \
                               of(pdX),                                                                             \
                               of(src),                                                                             \
                               of(gamma),                                                                           \
                               {},                                                                                  \
                               of(mean),                                                                            \
                               of(variance),                                                                        \
                               {},                                                                                  \
                               true},                                                                               \
                              of(dy), of(resForGamma), site);                                                       \
  }                                                                                                                 \
  template <class T, bool isReuseSource = false>                                                                    \
  void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta,                               \
                         const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,                               \
                         TMP() const LayerNormGradBetaTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) { \
    using cairn_rows::of;                                                                                           \
    cairn_rows::check_norm<T>();                                                                                    \
    cairn_rows::norm_weight_gradients({"LayerNormGradBeta",                                                         \
                                       cairn_rows::norm_shape(tiling, tiling.bsCurLength),                          \
                                       scratch,                                                                     \
                                       isReuseSource,                                                               \
                                       0,                                                                           \
                                       {},                                                                          \
                                       of(resForGamma),                                                             \
                                       of(pdGamma),                                                                 \
                                       of(pdBeta)},                                                                 \
                                      of(dy), site);                                                                \
  }

// The arguments after `counts` are that operand's parameter, if the form has it.
#define CAIRN_WELFORD_FINALIZE(TMP, scratch, counts, ...)                                                            \
  template <bool isReuseSource = false>                                                                              \
  void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                           \
                       const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,                       \
                       __VA_ARGS__ TMP() const WelfordFinalizePara& para,                                            \
                       cairn::sdk::Site site = cairn::sdk::Site()) {                                                 \
    using cairn_rows::of;                                                                                            \
    cairn_rows::welford_finalize(                                                                                    \
        {scratch, of(mean), of(variance), of(inMean), of(inVariance), para.rnLength, para.abLength},                 \
        {counts, para.headCount, para.headCountLength, para.tailCount, para.tailCountLength, para.abRec, para.rRec}, \
        site);                                                                                                       \
  }

#define CAIRN_WELFORD(TMP, scratch)                                                                                 \
  template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG> \
  void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance, const LocalTensor<U>& inMean,      \
                     const LocalTensor<U>& inVariance, const LocalTensor<T>& src,                                   \
                     TMP() const WelfordUpdateParam& para, cairn::sdk::Site site = cairn::sdk::Site()) {            \
    using cairn_rows::of;                                                                                           \
    cairn_rows::check_norm<T>();                                                                                    \
    CAIRN_TAKES(WelfordUpdate for its means, U, float);                                                             \
    cairn_rows::welford_update(                                                                                     \
        {scratch, of(mean), of(variance), of(inMean), of(inVariance), para.rnLength, para.abLength, isReuseSource}, \
        of(src), para.abComputeLength, para.nRec, config.isInplace, site);                                          \
  }                                                                                                                 \
  CAIRN_WELFORD_FINALIZE(TMP, scratch, {}, )                                                                        \
  CAIRN_WELFORD_FINALIZE(TMP, scratch, of(counts), const LocalTensor<int32_t>& counts, )

namespace AscendC {

CAIRN_BOTH_FORMS(CAIRN_LAYER_NORM)
CAIRN_BOTH_FORMS(CAIRN_OTHER_NORMS)
CAIRN_BOTH_FORMS(CAIRN_LAYER_NORM_GRAD)
CAIRN_BOTH_FORMS(CAIRN_WELFORD)

}  // namespace AscendC

#undef CAIRN_LAYER_NORM
#undef CAIRN_OTHER_NORMS
#undef CAIRN_LAYER_NORM_GRAD
#undef CAIRN_WELFORD_FINALIZE
#undef CAIRN_WELFORD
