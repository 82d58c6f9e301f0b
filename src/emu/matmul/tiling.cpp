// GetTiling: tries every split of the product among the cores, and keeps the one with the best estimate.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "cairn/matmul/residence.h"
#include "cairn/tiling/matmul.h"
#include "emu/host/device.h"
#include "emu/matmul/arithmetic.h"

namespace cairn::emu::matmul {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MatTilingType;
using matmul_tiling::TPosition;
using sdk::AxisRequest;

// The estimate only ranks candidates, so its figures are round.
constexpr double kStartCycles = 2000;
constexpr double kGmBytesPerCycle = 96;
constexpr double kBlockCycles = 200;
constexpr double kStepCycles = 250;

// Kernels often handle only the splits that they have met. These factors on the estimate favour the plainest ones.
constexpr double kUnevenPenalty = 1.25;   // Many never call SetTail.
constexpr double kOddCoresPenalty = 1.5;  // Mixed ones launch usedCoreNum / 2 blocks.
constexpr double kGridPenalty = 1.5;      // With SetFixSplit, many step through one row or column of base blocks.
constexpr double kOddBasePenalty = 1.1;   // Other sizes than powers of two also miss the 512 B lines of GM.
// Many compute an offset along M only, or along one axis. That is worth some cycles, and no share of a long run.
constexpr double kSplitNCycles = 1500;
constexpr double kSplitBothCycles = 2000;

constexpr std::int64_t kLongestBase = 1024;
constexpr std::int64_t kUsualBase = 256;
constexpr std::int64_t kLeastSplitK = 512;
constexpr std::int64_t kMostNBuffers = 3;

struct Refusal {
  std::string reason;
};

std::int64_t bits_of(DataType type) {
  switch (type) {
    case DataType::DT_INT4:
      return 4;
    case DataType::DT_INT8:
    case DataType::DT_UINT8:
      return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
    case DataType::DT_BFLOAT16:
      return 16;
    case DataType::DT_FLOAT:
    case DataType::DT_INT32:
      return 32;
    default:
      throw Refusal{fmt::format("this chip's Matmul has no DataType {}", static_cast<int>(type))};
  }
}

bool is_in_l1(const MatTilingType& type) { return type.pos == TPosition::TSCM; }
bool is_in_ub(const MatTilingType& type) { return type.pos >= TPosition::VECIN && type.pos <= TPosition::VECCALC; }

std::int64_t given_or(std::int64_t given, std::int64_t otherwise) { return given > 0 ? given : otherwise; }
std::int64_t at_most(std::int64_t given, std::int64_t limit) { return std::min(given_or(given, limit), limit); }

struct Sizes {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

struct Candidate {
  Sizes single;
  Sizes base;
  double cycles = 0;
};

class Planner {
 public:
  Planner(const sdk::TilingRequest& request, const Chip& chip)
      : request_(request),
        chip_(chip),
        size_{given_or(request.m.size, request.given.M), given_or(request.n.size, request.given.N),
              given_or(request.k.size, std::min(request.given.Ka, request.given.Kb))},
        bits_(bits_of(request.a.dataType)),
        c_bits_(bits_of(request.c.dataType)),
        l1_bytes_(at_most(request.l1_bytes, static_cast<std::int64_t>(chip.l1_bytes - chip.reserved_bytes))),
        l0c_bytes_(at_most(request.l0c_bytes, static_cast<std::int64_t>(chip.l0c_bytes))),
        ub_bytes_(at_most(request.ub_bytes, static_cast<std::int64_t>(chip.ub_bytes - chip.reserved_bytes))),
        side_(square_side(bits_)),
        m_unit_(request.a.isTrans ? side_ : kFractalRows),
        n_unit_(request.b.isTrans && c_bits_ > 8 ? kFractalRows : std::max(side_, square_side(c_bits_))),
        k_unit_(side_ * (request.is_sparse ? 2 : 1)) {
    if (size_.m <= 0 || size_.n <= 0 || size_.k <= 0) throw Refusal{"SetShape and SetOrgShape leave M, N or K unset"};
    if (bits_of(request.b.dataType) != bits_) throw Refusal{"A and B must have the same DataType"};
    require_base_within("M", request.m, size_.m, kFractalRows);
    require_base_within("N", request.n, size_.n, side_);
  }

  [[nodiscard]] sdk::TilingPlan plan() const {
    std::optional<Candidate> best;
    const bool can_split_k = request_.splits_k || request_.k.single > 0;
    for (const std::int64_t k : shares(request_.k, size_.k, can_split_k ? kLeastSplitK : size_.k)) {
      for (const std::int64_t n : shares(request_.n, size_.n, is_in_l1(request_.b) ? size_.n : n_unit_)) {
        for (const std::int64_t m : shares(request_.m, size_.m, is_in_l1(request_.a) ? size_.m : m_unit_)) {
          const std::optional<Candidate> candidate = rate({m, n, k});
          if (candidate && (!best || candidate->cycles < best->cycles)) best = candidate;
        }
      }
    }
    if (!best) {
      throw Refusal{
          fmt::format("no base block for M = {}, N = {} and K = {} meets the fixed sizes and fits the buffers", size_.m,
                      size_.n, size_.k)};
    }
    return describe(*best);
  }

 private:
  static void require_base_within(const char* axis, const AxisRequest& request, std::int64_t size, std::int64_t unit) {
    if (const std::int64_t most = round_up(given_or(request.single, size), unit); request.base > most) {
      throw Refusal{fmt::format("SetFixSplit asks for base{} = {}, but a core's share, rounded up, is only {}", axis,
                                request.base, most)};
    }
  }

  [[nodiscard]] std::int64_t cores() const { return given_or(request_.cores, 1); }

  /// The lengths that one core's share of an axis may have, the longest first.
  [[nodiscard]] std::vector<std::int64_t> shares(const AxisRequest& axis, std::int64_t size, std::int64_t unit) const {
    if (axis.single > 0) return {axis.single};
    if (unit < size && &axis != &request_.k) unit = given_or(axis.base, unit);
    unit = std::lcm(unit, given_or(axis.single_multiple, 1));
    const std::int64_t most = axis.most_single > 0 ? std::max<std::int64_t>(axis.most_single / unit, 1) * unit : size;
    std::vector<std::int64_t> lengths;
    for (std::int64_t parts = 1; parts <= std::min(cores(), ceil_div(size, unit)); ++parts) {
      const std::int64_t wanted = std::max<std::int64_t>(ceil_div(size, parts), axis.least_single);
      const std::int64_t length = std::min({round_up(wanted, unit), size, most, given_or(axis.most_single, size)});
      if (lengths.empty() || lengths.back() != length) lengths.push_back(length);
    }
    return lengths;
  }

  /// The base sizes to try along M or N.
  [[nodiscard]] static std::vector<std::int64_t> bases(const AxisRequest& axis, std::int64_t single,
                                                       std::int64_t unit) {
    if (axis.base > 0) return {axis.base};
    const std::int64_t whole = round_up(single, unit);
    const std::int64_t least = std::min({round_up(given_or(axis.least_base, unit), unit), whole, kLongestBase});
    const std::int64_t most = std::min({whole, round_up(given_or(axis.most_base, kUsualBase), unit), kLongestBase});
    std::vector<std::int64_t> sizes;
    for (std::int64_t size = least; size <= std::max(least, most); size += unit) sizes.push_back(size);
    return sizes;
  }

  [[nodiscard]] std::int64_t a_bytes(Sizes base) const { return round_up(base.m, m_unit_) * base.k * bits_ / 8; }
  [[nodiscard]] std::int64_t b_bytes(Sizes base) const {
    return round_up(base.n, request_.b.isTrans ? kFractalRows : side_) * base.k * bits_ / 8;
  }
  [[nodiscard]] std::int64_t a_l1_bytes(Sizes base) const { return is_in_l1(request_.a) ? 0 : a_bytes(base); }
  [[nodiscard]] std::int64_t b_l1_bytes(Sizes base) const { return is_in_l1(request_.b) ? 0 : b_bytes(base); }
  /// Of the bias and the scales, in L1.
  [[nodiscard]] std::int64_t column_bytes(Sizes base) const {
    return base.n * ((request_.given.isBias != 0 ? kSumBytes : 0) + (request_.has_scale_vector ? kScaleBytes : 0));
  }

  /// The longest baseK that leaves room for two buffers, else for one; 0 if none fits.
  [[nodiscard]] std::int64_t base_k(std::int64_t m, std::int64_t n, std::int64_t single_k) const {
    const auto fits = [&](std::int64_t k, std::int64_t buffers) {
      const Sizes base{m, n, k};
      return a_bytes(base) * buffers <= static_cast<std::int64_t>(chip_.l0a_bytes) &&
             b_bytes(base) * buffers <= static_cast<std::int64_t>(chip_.l0b_bytes) &&
             (a_l1_bytes(base) + b_l1_bytes(base)) * buffers + column_bytes(base) <= l1_bytes_;
    };
    const AxisRequest& axis = request_.k;
    const std::int64_t whole = round_up(single_k, k_unit_);
    if (axis.base > 0 && axis.base % k_unit_ == 0 && axis.base <= whole && fits(axis.base, 1)) return axis.base;
    const std::int64_t most = std::min({whole, round_up(given_or(axis.most_base, whole), k_unit_), kLongestBase});
    const std::int64_t least = std::min(round_up(given_or(axis.least_base, k_unit_), k_unit_), most);
    for (const std::int64_t buffers : {2, 1}) {
      if (fits(most, buffers)) return most;
      std::int64_t k = least;
      while (k * 2 <= most && fits(k * 2, buffers)) k *= 2;
      if (fits(k, buffers)) return k;
    }
    return 0;
  }

  [[nodiscard]] bool result_fits(std::int64_t m, std::int64_t n) const {
    const std::int64_t table_bytes =
        at_most(request_.bias_table_bytes, static_cast<std::int64_t>(chip_.bias_table_bytes));
    // A kernel that takes C into UB mostly needs as much again for what it makes of it.
    const std::int64_t copies = request_.m.base > 0 && request_.n.base > 0 ? 1 : 2;
    const bool is_least = m == given_or(request_.m.base, m_unit_) && n == given_or(request_.n.base, n_unit_);
    return m * n * kSumBytes <= l0c_bytes_ && (request_.given.isBias == 0 || n * kSumBytes <= table_bytes) &&
           (!is_in_ub(request_.c) || is_least || m * n * c_bits_ / 8 * copies <= ub_bytes_);
  }

  [[nodiscard]] double estimate(Sizes single, Sizes base) const {
    const auto real = [](std::int64_t count) { return static_cast<double>(count); };
    const double m_blocks = real(ceil_div(single.m, base.m));
    const double n_blocks = real(ceil_div(single.n, base.n));
    const double products = real(ceil_div(single.m, kFractalRows) * ceil_div(single.n, kFractalRows)) *
                            real(ceil_div(single.k, row_elements(bits_)));
    const double loads = (real(single.m) * n_blocks + real(single.n) * m_blocks) * real(single.k * bits_) / 8;
    const double steps = m_blocks * n_blocks * real(ceil_div(single.k, base.k));
    const double stores = real(single.m * single.n) * real(c_bits_) / 8;
    // The pipes overlap, but never wholly. L0B fills at half L0A's rate for each row, so wide blocks gain a little.
    const double slowest = std::max({products, loads / kGmBytesPerCycle, steps * kStepCycles});
    const double overlapped = (loads / kGmBytesPerCycle + steps * kStepCycles) / 8 - real(base.n) / kUsualBase;
    const bool has_tails = is_in_ub(request_.c) && (round_up(single.m, kFractalRows) % base.m != 0 ||
                                                    round_up(single.n, kFractalRows) % base.n != 0);
    return (kStartCycles + slowest + overlapped + stores / kGmBytesPerCycle + m_blocks * n_blocks * kBlockCycles) *
           (has_tails ? kUnevenPenalty : 1);
  }

  [[nodiscard]] Sizes parts_of(Sizes single) const {
    return {ceil_div(size_.m, single.m), ceil_div(size_.n, single.n), ceil_div(size_.k, single.k)};
  }

  [[nodiscard]] double penalty(Sizes single) const {
    const Sizes parts = parts_of(single);
    const double count = static_cast<double>(parts.m * parts.n) * static_cast<double>(parts.k);
    const auto available = static_cast<double>(cores());
    // More parts than cores are left only where the user has fixed or limited the shares.
    double factor = count > available ? 1e3 * count / available : 1;
    if (size_.m % single.m != 0 || size_.n % single.n != 0 || size_.k % single.k != 0) factor *= kUnevenPenalty;
    if (cores() % 2 == 0 && parts.m % 2 != 0 && parts.n % 2 != 0 && parts.k % 2 != 0) factor *= kOddCoresPenalty;
    const bool is_fixed = request_.m.base > 0 && request_.n.base > 0;
    if (is_fixed && single.m > request_.m.base && single.n > request_.n.base) factor *= kGridPenalty;
    return factor;
  }

  /// The best base block for a share.
  [[nodiscard]] std::optional<Candidate> rate(Sizes single) const {
    const bool is_limited = request_.m.single > 0 || request_.n.single > 0 || request_.k.single > 0 ||
                            request_.m.most_single > 0 || request_.n.most_single > 0 || request_.k.most_single > 0;
    const Sizes parts = parts_of(single);
    if (!is_limited && parts.m * parts.n > cores() / parts.k) return std::nullopt;
    std::optional<Candidate> best;
    const double split_cycles = parts.n == 1 ? 0 : (parts.m == 1 ? kSplitNCycles : kSplitBothCycles);
    const std::vector<std::int64_t> widths = bases(request_.n, single.n, n_unit_);
    for (const std::int64_t m : bases(request_.m, single.m, m_unit_)) {
      for (const std::int64_t n : widths) {
        const Sizes base{m, n, result_fits(m, n) ? base_k(m, n, single.k) : 0};
        if (base.k == 0 || (is_n_buffered() && !suits_n_buffers(single, base))) continue;
        const bool is_plain = (m >= single.m || std::has_single_bit(static_cast<std::uint64_t>(m))) &&
                              (n >= single.n || std::has_single_bit(static_cast<std::uint64_t>(n)));
        const double cycles =
            (estimate(single, base) * (is_plain ? 1 : kOddBasePenalty) + split_cycles) * penalty(single);
        if (!best || cycles < best->cycles) best = {single, base, cycles};
      }
    }
    return best;
  }

  [[nodiscard]] bool is_n_buffered() const { return request_.schedule == matmul_tiling::ScheduleType::N_BUFFER_33; }

  [[nodiscard]] bool suits_n_buffers(Sizes single, Sizes base) const {
    const std::int64_t m_blocks = ceil_div(single.m, base.m);
    const std::int64_t k_blocks = ceil_div(single.k, base.k);
    return m_blocks <= kMostNBuffers && k_blocks <= kMostNBuffers &&
           k_blocks * (m_blocks * a_l1_bytes(base) + 2 * b_l1_bytes(base)) + column_bytes(base) <= l1_bytes_;
  }

  /// Of A and of B.
  [[nodiscard]] std::pair<sdk::Residence, sdk::Residence> residences(Sizes single, Sizes base, bool is_n_first) const {
    const sdk::OperandBlocks a{a_l1_bytes(base), ceil_div(single.m, base.m)};
    const sdk::OperandBlocks b{b_l1_bytes(base), ceil_div(single.n, base.n)};
    const auto k_blocks = static_cast<std::int32_t>(ceil_div(single.k, base.k));
    if (is_n_buffered()) {
      const auto rows = static_cast<std::int32_t>(a.count);
      return {{rows, k_blocks, rows * k_blocks}, {1, k_blocks, 2 * k_blocks}};
    }
    const auto [moving, fixed] =
        sdk::plan_residence(is_n_first ? b : a, is_n_first ? a : b, k_blocks, l1_bytes_ - column_bytes(base));
    return is_n_first ? std::pair(fixed, moving) : std::pair(moving, fixed);
  }

  [[nodiscard]] sdk::TilingPlan describe(const Candidate& chosen) const {
    const auto narrow = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
    const auto buffers = [](std::int64_t bytes, auto room) {
      return 2 * bytes <= static_cast<std::int64_t>(room) ? 2 : 1;
    };
    const auto& [single, base, cycles] = chosen;
    const Sizes parts = parts_of(single);
    const bool is_n_first = request_.order == matmul_tiling::MatrixTraverse::FIRSTN;
    const auto [a, b] = residences(single, base, is_n_first);
    const std::int64_t c_bytes = base.m * base.n * kSumBytes;
    const std::int64_t most_cores = given_or(request_.cores, chip_.vector_cores);

    TCubeTiling tiling = request_.given;
    tiling.usedCoreNum = narrow(std::min(std::min(parts.m * parts.n, most_cores) * parts.k, most_cores));
    tiling.M = narrow(given_or(tiling.M, size_.m));
    tiling.N = narrow(given_or(tiling.N, size_.n));
    tiling.Ka = narrow(given_or(tiling.Ka, size_.k));
    tiling.Kb = narrow(given_or(tiling.Kb, size_.k));
    tiling.singleCoreM = narrow(single.m);
    tiling.singleCoreN = narrow(single.n);
    tiling.singleCoreK = narrow(single.k);
    tiling.baseM = narrow(base.m);
    tiling.baseN = narrow(base.n);
    tiling.baseK = narrow(base.k);
    tiling.stepM = a.step;
    tiling.stepN = b.step;
    tiling.stepKa = a.step_k;
    tiling.stepKb = b.step_k;
    tiling.depthA1 = a.depth;
    tiling.depthB1 = b.depth;
    tiling.iterateOrder = is_n_first ? 1 : 0;
    tiling.dbL0A = buffers(a_bytes(base), chip_.l0a_bytes);
    tiling.dbL0B = buffers(b_bytes(base), chip_.l0b_bytes);
    tiling.dbL0C = buffers(c_bytes, l0c_bytes_);
    tiling.shareL1Size = narrow(a.depth * a_l1_bytes(base) + b.depth * b_l1_bytes(base) + column_bytes(base));
    tiling.shareL0CSize = narrow(c_bytes * tiling.dbL0C);
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
    return {tiling, narrow(parts.m), narrow(parts.n)};
  }

  const sdk::TilingRequest& request_;
  const Chip& chip_;
  Sizes size_;
  std::int64_t bits_;
  std::int64_t c_bits_;
  std::int64_t l1_bytes_;
  std::int64_t l0c_bytes_;
  std::int64_t ub_bytes_;
  std::int64_t side_;
  // What base sizes and shares are multiples of.
  std::int64_t m_unit_;
  std::int64_t n_unit_;
  std::int64_t k_unit_;
};

}  // namespace
}  // namespace cairn::emu::matmul

namespace cairn::sdk {

bool plan_matmul_tiling(const TilingRequest& request, TilingPlan& plan) {
  try {
    plan = emu::matmul::Planner(request, emu::Device::chip()).plan();
    return true;
  } catch (const emu::matmul::Refusal& refusal) {
    // Some callers search by trying, and would drown in messages.
    static std::atomic_flag has_explained;
    if (!has_explained.test_and_set()) fmt::print(stderr, "cairn: GetTiling returns -1: {}\n", refusal.reason);
    return false;
  }
}

}  // namespace cairn::sdk
