// The choices of algorithm in high-level mathematics. The 910B has one algorithm for each function.
#pragma once

#include <stdint.h>

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

struct AtanConfig {
  AtanAlgo algo = {};
};
struct CosConfig {
  CosAlgo algo = {};
};
struct ErfConfig {
  ErfAlgo algo = {};
};
struct FmodConfig {
  FmodAlgo algo = {};
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
struct PowerConfig {
  PowerAlgo algo = {};
};
struct SinConfig {
  SinAlgo algo = {};
};
struct TanhConfig {
  TanhAlgo algo = {};
};
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = {};
};

inline constexpr AtanConfig defaultAtanConfig;
inline constexpr CosConfig defaultCosConfig;
inline constexpr ErfConfig defaultErfConfig;
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
inline constexpr PowerConfig defaultPowerConfig;
inline constexpr SinConfig defaultSinConfig;
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

}  // namespace AscendC
