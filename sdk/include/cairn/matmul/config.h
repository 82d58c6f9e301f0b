// Matmul's types, configurations and constant tilings.
#pragma once

#include "cairn/ascendc/tensor.h"
#include "cairn/matmul/options.h"
#include "cairn/matmul/residence.h"

constexpr MatmulConfig GetNormalConfig(bool has_long_rows = false, bool is_n_batch = false, bool vector_to_nz = false,
                                       BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1, bool reuses = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unit_flag = true,
                                       bool is_dual_master = false, BatchOutMode batch_output = SINGLE_BATCH) {
  MatmulConfig config;
  config.doNorm = config.enableUBReuse = true;
  config.intrinsicsCheck = has_long_rows;
  config.isNBatch = is_n_batch;
  config.enVecND2NZ = vector_to_nz;
  config.batchMode = batch_mode;
  config.enableReuse = reuses;
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enUnitFlag = unit_flag;
  config.enableMixDualMaster = is_dual_master;
  config.bmmOutMode = batch_output;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool has_long_rows = false, bool is_n_batch = false, uint32_t preload = 0,
                                    bool vector_to_nz = false, bool is_per_tensor = false, bool has_offset = false,
                                    bool unit_flag = false, bool reuses = true, bool reuses_ub = true,
                                    bool caches_ub = false, bool is_dual_master = false, bool staggers_k = false,
                                    bool avoids_bank_conflicts = false) {
  MatmulConfig config = GetNormalConfig(has_long_rows, is_n_batch, vector_to_nz, BatchMode::NONE, reuses,
                                        IterateOrder::UNDEF, ScheduleType::INNER_PRODUCT, unit_flag, is_dual_master);
  config.doNorm = false;
  config.doMultiDataLoad = true;
  config.doMTE2Preload = preload;
  config.isPerTensor = is_per_tensor;
  config.hasAntiQuantOffset = has_offset;
  config.enableUBReuse = reuses_ub;
  config.enableL1CacheUB = caches_ub;
  config.enableKdimReorderLoad = staggers_k;
  config.enableL1BankConflictOptimise = avoids_bank_conflicts;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool has_long_rows = false, bool is_n_batch = false, uint32_t preload = 0,
                                           bool vector_to_nz = false, bool is_per_tensor = false,
                                           bool has_offset = false) {
  MatmulConfig config = GetMDLConfig(has_long_rows, is_n_batch, preload, vector_to_nz, is_per_tensor, has_offset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool has_long_rows = false,
                                      bool is_n_batch = false, BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(has_long_rows, is_n_batch, false, batch_mode);
  config.doNorm = config.enUnitFlag = false;
  config.doBasicBlock = true;
  config.basicM = m;
  config.basicN = n;
  config.basicK = k;
  return config;
}

constexpr MatmulConfig GetSpecialBasicConfig(uint32_t m, uint32_t n, uint32_t k, uint32_t single_m, uint32_t single_n,
                                             uint32_t single_k, uint32_t step_m, uint32_t step_n,
                                             bool has_long_rows = false, bool is_n_batch = false,
                                             BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetBasicConfig(m, n, k, has_long_rows, is_n_batch, batch_mode);
  config.doBasicBlock = false;
  config.doSpecialBasicBlock = true;
  config.singleCoreM = single_m;
  config.singleCoreN = single_n;
  config.singleCoreK = single_k;
  config.stepM = step_m;
  config.stepN = step_n;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool has_long_rows = false, bool is_n_batch = false,
                                            bool vector_to_nz = false,
                                            BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool caches_two = false, bool unit_flag = true) {
  MatmulConfig config = GetNormalConfig(has_long_rows, is_n_batch, vector_to_nz, batch_mode);
  config.doNorm = false;
  config.doIBShareNorm = true;
  config.enableDoubleCache = caches_two;
  config.enUnitFlag = unit_flag;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

namespace cairn::sdk {

constexpr void configure(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM;
  config.singleCoreN = shape.singleCoreN;
  config.singleCoreK = shape.singleCoreK;
  config.basicM = shape.basicM;
  config.basicN = shape.basicN;
  config.basicK = shape.basicK;
}

constexpr void configure(MatmulConfig& config, const MatmulQuantParams& quant) {
  config.isPerTensor = quant.isPerTensor;
  config.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}

constexpr void configure(MatmulConfig& config, const MatmulBatchParams& batch) {
  config.isNBatch = batch.isNBatch;
  config.batchMode = batch.batchMode;
  config.isBiasBatch = batch.isBiasBatch;
  config.bmmOutMode = batch.bmmOutMode;
}

constexpr void configure(MatmulConfig& config, const MatmulBiasParams& bias) {
  config.enableSetBias = bias.enableSetBias;
}

constexpr void configure(MatmulConfig& config, const MatmulFuncParams& features) {
  config.intrinsicsCheck = features.intrinsicsCheck;
  config.enVecND2NZ = features.enVecND2NZ;
  config.enableDoubleCache = features.enableDoubleCache;
  config.enableL1CacheUB = features.enableL1CacheUB;
  config.doMTE2Preload = features.doMTE2Preload;
  config.iterateOrder = features.iterateOrder;
  config.scheduleType = features.scheduleType;
  config.enableReuse = features.enableReuse;
  config.enableUBReuse = features.enableUBReuse;
  config.isPartialOutput = features.isPartialOutput;
  config.isA2B2Shared = features.isA2B2Shared;
  config.isEnableChannelSplit = features.isEnableChannelSplit;
  config.enableKdimReorderLoad = features.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = features.enableL1BankConflictOptimise;
  config.enableRelu = features.enableRelu;
}

/// The bytes of `count` elements of a MatmulType that Matmul must load into L1.
template <class Type>
constexpr int64_t bytes_to_load(int64_t count) {
  return memory_of(Type::pos) == Memory::kL1 ? 0 : bytes_of<typename Type::T>(count);
}

}  // namespace cairn::sdk

template <MatmulConfigMode kMode, class... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  constexpr MatmulConfig kStarts[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kStarts[static_cast<int>(kMode)];
  (cairn::sdk::configure(config, parts), ...);
  return config;
}

namespace AscendC {

using ::CFG_IBSHARE_NORM, ::CFG_MDL, ::CFG_NORM, ::GetBasicConfig, ::GetMDLConfig, ::GetMMConfig, ::GetNormalConfig;

namespace Impl {
inline constexpr int32_t L1_SIZE = 512 * 1024;
inline constexpr int32_t QUEUE_DEPTH = 1;
}  // namespace Impl

template <TPosition kPosition, CubeFormat kFormat, class Value, bool kTransposable = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false, TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Value;
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kTransposable;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kShared;
  static constexpr TPosition srcPos = kSource;
};

/// An operand that the kernel has copied from GM to L1 itself.
template <TPosition kPosition, CubeFormat kFormat, class Value, bool kTransposable = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false>
using MatmulL1GmType = MatmulType<kPosition, kFormat, Value, kTransposable, kLayout, kShared>;

/// B with two of every four values along K left out.
template <TPosition kPosition, TPosition kIndexPosition, CubeFormat kFormat, class Value, bool kTransposable = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false>
struct SparseMatmulType : MatmulType<kPosition, kFormat, Value, kTransposable, kLayout, kShared> {
  static constexpr TPosition indexPosition = kIndexPosition;
};

/// The type in which products of T add up.
template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<cairn::sdk::kIsOneOf<T, int8_t, uint8_t, int4b_t>, int32_t, float>;
};
template <class T>
using GetDstType = GetMmDstType<T>;

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

/// Cairn's own choice of steps and depths, which may differ from the vendor's.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
  using cairn::sdk::bytes_of, cairn::sdk::bytes_to_load;
  constexpr int64_t kHalfOfL0 = 32 * 1024;
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  const int64_t m = tiling.baseM = config.basicM;
  const int64_t n = tiling.baseN = config.basicN;
  const int64_t k = tiling.baseK = config.basicK;
  tiling.dbL0A = bytes_of<typename A::T>(m * k) <= kHalfOfL0 ? 2 : 1;
  tiling.dbL0B = bytes_of<typename B::T>(n * k) <= kHalfOfL0 ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;

  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  const int64_t a_bytes = bytes_to_load<A>(m * k);
  const int64_t b_bytes = bytes_to_load<B>(n * k);
  const int64_t column_bytes = (config.enableSetBias ? bytes_to_load<Bias>(n) : 0) + 8 * n;
  const auto [a, b] = cairn::sdk::plan_residence({a_bytes, (tiling.M + m - 1) / m}, {b_bytes, (tiling.N + n - 1) / n},
                                                 (tiling.Ka + k - 1) / k, l1_bytes - column_bytes);
  tiling.stepM = a.step;
  tiling.stepN = b.step;
  tiling.stepKa = a.step_k;
  tiling.stepKb = b.step_k;
  tiling.depthA1 = a.depth;
  tiling.depthB1 = b.depth;
  tiling.dbL0C = 1;
  tiling.iterateOrder = tiling.transLength = tiling.shareMode = tiling.shareUbSize = 0;
  tiling.shareL1Size = static_cast<int32_t>(a.depth * a_bytes + b.depth * b_bytes + column_bytes);
  tiling.shareL0CSize = static_cast<int32_t>(m * n * 4);
  return tiling;
}

}  // namespace AscendC

namespace matmul = AscendC;
