// Matmul's tiling, on the host.
#pragma once

#include "cairn/matmul/cube_tiling.h"
#include "cairn/tiling/types.h"
#include "tiling/platform/platform_ascendc.h"

CAIRN_HOST_TILING(TCubeTiling, CAIRN_CUBE_TILING)

namespace matmul_tiling {

inline constexpr int32_t UINT8_BYTES = 1;
inline constexpr int32_t INT8_BYTES = 1;
inline constexpr int32_t FP16_BYTES = 2;
inline constexpr int32_t FP32_BYTES = 4;
inline constexpr int32_t C0_SIZE = 16;
inline constexpr int32_t C0_BYTE_SIZE = 32;
inline constexpr int32_t BITS_PER_BYTE = 8;

/// The values are ge::DataType's, from which code casts.
enum class DataType : int32_t {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E4M3FN = 35,
  DT_FLOAT8_E5M2 = 36,
  DT_FLOAT4_E2M1 = 37,
  DT_FLOAT8_E8M0 = 38,
  DT_FLOAT4_E1M2 = 39,
  DT_MAX = 40,
};

// clang-format off
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, MAX, LCM = VECCALC, SHM = SPM
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct MatTilingType {
  TPosition pos = TPosition::GM;
  CubeFormat type = CubeFormat::ND;
  DataType dataType = DataType::DT_FLOAT;
  bool isTrans = false;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t config_type = 1, bool caches_ub = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT, MatrixTraverse order = MatrixTraverse::NOSET,
                     bool vector_to_nz = false)
      : mmConfigType(config_type),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_to_nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace cairn::sdk {

/// What the user has said of M, N or K. Values under 1 say nothing.
struct AxisRequest {
  int32_t size = -1;
  int32_t single = -1;
  int32_t most_single = -1;
  int32_t least_single = -1;
  int32_t single_multiple = -1;
  int32_t base = -1;
  int32_t most_base = -1;
  int32_t least_base = -1;
};

struct TilingRequest {
  matmul_tiling::MatTilingType a, b, c, bias;
  AxisRequest m, n, k;
  AscendC::tiling::TCubeTiling given;  ///< The fields that pass through: whole shapes, layouts and isBias.
  int32_t cores = -1;
  int64_t l1_bytes = -1;  ///< The chip's own, where under 1.
  int64_t l0c_bytes = -1;
  int64_t ub_bytes = -1;
  int64_t bias_table_bytes = -1;
  matmul_tiling::MatrixTraverse order = matmul_tiling::MatrixTraverse::NOSET;
  matmul_tiling::ScheduleType schedule = matmul_tiling::ScheduleType::INNER_PRODUCT;
  bool splits_k = false;
  bool is_sparse = false;
  bool has_scale_vector = false;
};

struct TilingPlan {
  AscendC::tiling::TCubeTiling tiling;
  int32_t m_cores = 0;
  int32_t n_cores = 0;
};

/// False if no tiling meets the request. The first such failure of a process says why, on stderr.
CAIRN_EXPORT bool plan_matmul_tiling(const TilingRequest& request, TilingPlan& plan);

}  // namespace cairn::sdk

namespace matmul_tiling {

/// The setters and GetTiling return 0, or -1 on failure. The algorithm is Cairn's own.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() = default;
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& /*platform*/) {}
  explicit MatmulApiTilingBase(const PlatformInfo& platform) {
    request_.l1_bytes = static_cast<int64_t>(platform.l1Size);
    request_.l0c_bytes = static_cast<int64_t>(platform.l0CSize);
    request_.ub_bytes = static_cast<int64_t>(platform.ubSize);
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return set(request_.a, {position, format, type, is_transposed});
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return set(request_.b, {position, format, type, is_transposed});
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return set(request_.c, {position, format, type});
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return set(request_.bias, {position, format, type});
  }
  int32_t EnableBias(bool has_bias = false) { return set(request_.given.isBias, has_bias); }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetDequantType(DequantType type) { return set(request_.has_scale_vector, type == DequantType::TENSOR); }
  int32_t SetSparse(bool is_sparse = false) { return set(request_.is_sparse, is_sparse); }
  int32_t SetTraverse(MatrixTraverse order) { return set(request_.order, order); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set_each(&Axis::size, m, n, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    if (m <= 0 || n <= 0 || ka <= 0 || kb <= 0) return -1;
    request_.given.M = m;
    request_.given.N = n;
    request_.given.Ka = ka;
    return set(request_.given.Kb, kb);
  }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    const auto is_whole = [](int32_t size) { return size == -1 || (size > 0 && size % C0_SIZE == 0); };
    return is_whole(m) && is_whole(n) ? set_each(&Axis::base, m, n, k) : -1;
  }
  int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                        int32_t least_n = -1, int32_t least_k = -1) {
    set_each(&Axis::most_base, most_m, most_n, most_k);
    return set_each(&Axis::least_base, least_m, least_n, least_k);
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1) {
    if (l1 < -1 || l0c < -1 || ub < -1 || bias_table < -1) return -1;
    if (l1 != -1) request_.l1_bytes = l1;
    if (l0c != -1) request_.l0c_bytes = l0c;
    if (ub != -1) request_.ub_bytes = ub;
    if (bias_table != -1) request_.bias_table_bytes = bias_table;
    return 0;
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    Plain& to = request_.given;
    return set_layout({&to.ALayoutInfoB, &to.ALayoutInfoS, &to.ALayoutInfoN, &to.ALayoutInfoG, &to.ALayoutInfoD},
                      {b, s, n, g, d});
  }
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    Plain& to = request_.given;
    return set_layout({&to.BLayoutInfoB, &to.BLayoutInfoS, &to.BLayoutInfoN, &to.BLayoutInfoG, &to.BLayoutInfoD},
                      {b, s, n, g, d});
  }
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    Plain& to = request_.given;
    return set_layout({&to.CLayoutInfoB, &to.CLayoutInfoS1, &to.CLayoutInfoN, &to.CLayoutInfoG, &to.CLayoutInfoS2},
                      {b, s, n, g, d});
  }
  int32_t SetBatchNum(int32_t count) { return count > 0 ? set(request_.given.BatchNum, count) : -1; }
  int32_t SetBatchInfoForNormal(int32_t a_count, int32_t b_count, int32_t m, int32_t n, int32_t k) {
    const int32_t count = a_count > b_count ? a_count : b_count;
    if (SetALayout(a_count, m, 1, 1, k) != 0 || SetBLayout(b_count, n, 1, 1, k) != 0) return -1;
    SetCLayout(count, m, 1, 1, n);
    return SetBatchNum(count);
  }

  void SetMatmulConfigParams(int32_t config_type = 1, bool caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool vector_to_nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(config_type, caches_ub, schedule, order, vector_to_nz));
  }
  /// Every tiling suits both Norm and MDL, so only the schedule and the order matter.
  void SetMatmulConfigParams(const MatmulConfigParams& config) {
    request_.schedule = config.scheduleType;
    if (config.traverse != MatrixTraverse::NOSET) request_.order = config.traverse;
  }
  /// Has no effect, as documented.
  int32_t SetMadType(MatrixMadType /*type*/) { return 0; }
  /// Has no effect, as documented.
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*to_nz*/ = true,
                          bool /*to_nd*/ = true) {
    return 0;
  }
  bool EnableL1BankConflictOptimise() const { return false; }

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    return cairn::sdk::plan_matmul_tiling(request_, plan_) ? set(tiling, plan_.tiling) : -1;
  }
  int64_t GetTiling(optiling::TCubeTiling& tiling) {
    if (!cairn::sdk::plan_matmul_tiling(request_, plan_)) return -1;
    tiling.load(plan_.tiling);
    return 0;
  }
  int32_t GetBaseM() const { return plan_.tiling.baseM; }
  int32_t GetBaseN() const { return plan_.tiling.baseN; }
  int32_t GetBaseK() const { return plan_.tiling.baseK; }

 protected:
  using Axis = cairn::sdk::AxisRequest;
  using Plain = AscendC::tiling::TCubeTiling;

  template <class Field, class Value = Field>
  static int32_t set(Field& field, const Value& value) {
    field = value;
    return 0;
  }
  int32_t set_each(int32_t Axis::* field, int32_t m, int32_t n, int32_t k) {
    request_.m.*field = m;
    request_.n.*field = n;
    return set(request_.k.*field, k);
  }
  int32_t get_cores(int32_t& all, int32_t& along_m, int32_t& along_n) const {
    all = plan_.tiling.usedCoreNum;
    along_m = plan_.m_cores;
    along_n = plan_.n_cores;
    return all > 0 ? 0 : -1;
  }

  cairn::sdk::TilingRequest request_;
  cairn::sdk::TilingPlan plan_;

 private:
  static int32_t set_layout(int32_t* const (&fields)[5], const int32_t (&sizes)[5]) {
    for (const int32_t size : sizes) {
      if (size <= 0) return -1;
    }
    for (int i = 0; i < 5; ++i) *fields[i] = sizes[i];
    return 0;
  }
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return cores > 0 ? set(request_.cores, cores) : -1; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set_each(&Axis::single, m, n, k); }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return set_each(&Axis::single_multiple, m, n, k); }
  int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                         int32_t least_n = -1, int32_t least_k = -1) {
    set_each(&Axis::most_single, most_m, most_n, most_k);
    return set_each(&Axis::least_single, least_m, least_n, least_k);
  }
  void EnableMultiCoreSplitK(bool splits) { request_.splits_k = splits; }
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

  int32_t GetCoreNum(int32_t& all, int32_t& along_m, int32_t& along_n) const {
    return get_cores(all, along_m, along_n);
  }
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    m = plan_.tiling.singleCoreM;
    n = plan_.tiling.singleCoreN;
    k = plan_.tiling.singleCoreK;
    return m > 0 ? 0 : -1;
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set_each(&Axis::single, m, n, k); }
  int32_t GetCoreNum(int32_t& all, int32_t& along_m, int32_t& along_n, int32_t& batch_m, int32_t& batch_n) const {
    batch_m = batch_n = 1;
    return get_cores(all, along_m, along_n);
  }
};

}  // namespace matmul_tiling

inline int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};
  return 0;
}
inline int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                     matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
  return 0;
}
inline constexpr auto& MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto& BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
