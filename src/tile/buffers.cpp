#include "tile/buffers.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace cairn::tile {
namespace {

/// A shorter one is reduced without being halved first.
constexpr std::int64_t kLongRow = 256;

/// A statement reads at an even moment and writes at the next. An elementwise one can so write over an operand.
struct Lifetime {
  BufferShare share;
  std::size_t first = 0;
  std::size_t last = 0;
  bool has_second = false;
};

class Planner {
 public:
  Planner(const Kernel& kernel, const Placement& placement, bool is_doubled)
      : kernel_(kernel), placement_(placement), is_doubled_(is_doubled), buffers_(kernel.values.size()) {}

  BufferPeak plan() {
    walk(kernel_.body);
    std::vector<std::int64_t> changes(now() + 2);
    for (const Lifetime& life : lives_) {
      changes[life.first] += life.share.bytes;
      changes[life.last + 1] -= life.share.bytes;
    }
    BufferPeak peak{.place = kernel_.place};
    std::size_t peak_moment = 0;
    std::int64_t bytes = 0;
    for (std::size_t moment = 0; moment < now(); ++moment) {
      bytes += changes[moment];
      if (bytes <= peak.bytes) continue;
      peak = {bytes, places_[moment / 2]};
      peak_moment = moment;
    }
    for (const Lifetime& life : lives_) {
      if (life.first <= peak_moment && peak_moment <= life.last) peak.shares.push_back(life.share);
    }
    if (scratch_peak_.bytes > peak.bytes) peak = scratch_peak_;
    std::ranges::sort(peak.shares, {}, [](const BufferShare& share) { return std::pair(-share.bytes, share.value); });
    return peak;
  }

 private:
  struct Loop {
    std::size_t start = 0;
    std::vector<std::size_t> lasting;  ///< The buffers that must last through all its turns.
  };

  [[nodiscard]] std::size_t now() const { return 2 * places_.size(); }

  [[nodiscard]] std::int64_t bytes_of(ValueId value) const {
    const Type& type = kernel_.type(value);
    // Rows count unpadded, as the compiler may join them. A mask has a bit for each element, and beside a cube core,
    // two vector cores share each tile.
    return count_elements(type.shape) * type.element_bytes() / (type.is_mask() ? 8 : 1) /
           (placement_.uses_cube ? 2 : 1);
  }

  void make(ValueId value, Place place, std::size_t moment) {
    if (placement_.homes[value] != Home::kUb) return;
    buffers_[value] = lives_.size();
    lives_.push_back({{value, place, bytes_of(value)}, moment, moment});
  }

  void use(ValueId value, std::size_t moment) {
    const std::optional<std::size_t> buffer = buffers_[value];
    if (!buffer) return;
    Lifetime& life = lives_[*buffer];
    life.last = std::max(life.last, moment);
    const auto outermost = std::ranges::find_if(loops_, [&](const Loop& loop) { return life.first < loop.start; });
    if (outermost != loops_.end()) outermost->lasting.push_back(*buffer);
  }

  void add_second_buffer(ValueId value, Place place) {
    const std::optional<std::size_t> buffer = buffers_[value];
    if (!is_doubled_ || placement_.uses_cube || loops_.empty() || !buffer) return;
    Loop& loop = loops_.back();
    const BufferShare first = lives_[*buffer].share;
    if (lives_[*buffer].first < loop.start || std::exchange(lives_[*buffer].has_second, true)) return;
    loop.lasting.push_back(lives_.size());
    lives_.push_back({{first.value, place, first.bytes, "a second buffer of "}, loop.start, loop.start});
  }

  void walk_regions(const Statement& statement) {
    if (is_loop(statement.op)) loops_.push_back({now()});
    for (const Region& region : statement.regions) {
      for (const ValueId parameter : region.parameters) make(parameter, statement.place, now());
      walk(region);
    }
    if (is_loop(statement.op)) {
      for (const std::size_t buffer : loops_.back().lasting) lives_[buffer].last = now() - 1;
      loops_.pop_back();
    }
    for (const ValueId result : statement.results) make(result, statement.place, now());
    places_.push_back(statement.place);
  }

  [[nodiscard]] bool may_overwrite(const Statement& statement, ValueId operand) const {
    const Op op = statement.op;
    if (!is_elementwise(op)) return op == Op::kInsert || op == Op::kDot || op >= Op::kStore;
    return kernel_.type(operand).element_bytes() >= kernel_.type(statement.results[0]).element_bytes();
  }

  /// In halves of a tile. These are the least that the makers' compiler has been seen to take.
  [[nodiscard]] std::int64_t scratch_of(const Statement& statement) const {
    const auto is_uniform = [&](std::size_t index) { return placement_.homes[statement.operands[index]] != Home::kUb; };
    switch (statement.op) {
      case Op::kDiv:
        return is_uniform(0) ? 2 : 0;
      case Op::kSelect:
        return is_uniform(1) || is_uniform(2) ? 2 : 0;
      case Op::kMin:
      case Op::kMax:
        return statement.attributes.propagates_nan ? 0 : 4;
      case Op::kErf:
        return 4;
      case Op::kSin:
      case Op::kCos:
        return 6;
      case Op::kReduce:
        if (kernel_.type(statement.operands[0]).shape[statement.attributes.axis] < kLongRow) return 0;
        return statement.attributes.kind == Op::kArgmax || statement.attributes.kind == Op::kArgmin ? 2 : 1;
      default:
        return 0;
    }
  }

  /// The compiler may move other work out of the way, so scratch counts only beside the statement's own operands.
  void note_scratch(const Statement& statement) {
    if (statement.attributes.is_lowered || !placement_.is_vector_work(kernel_, statement)) return;
    const ValueId like = statement.op == Op::kReduce ? statement.operands[0] : statement.results[0];
    const std::int64_t bytes = kernel_.type(like).is_float() ? bytes_of(like) * scratch_of(statement) / 2 : 0;
    if (bytes == 0) return;
    BufferPeak need{bytes, statement.place, {{like, statement.place, bytes, "scratch beside "}}};
    for (const ValueId operand : statement.operands) {
      if (!buffers_[operand]) continue;
      const BufferShare& share = lives_[*buffers_[operand]].share;
      if (std::ranges::count(std::span(need.shares).subspan(1), share.value, &BufferShare::value) > 0) continue;
      need.bytes += need.shares.emplace_back(share).bytes;
    }
    if (need.bytes > scratch_peak_.bytes) scratch_peak_ = std::move(need);
  }

  void walk(const Region& region) {
    for (const Statement& statement : region.statements) {
      const Op op = statement.op;
      const std::size_t reads = now();
      places_.push_back(statement.place);
      for (const ValueId operand : statement.operands)
        use(operand, may_overwrite(statement, operand) ? reads : reads + 1);
      if (!statement.regions.empty()) {
        walk_regions(statement);
        continue;
      }
      note_scratch(statement);
      const bool may_be_view = op == Op::kReshape || op == Op::kBitcast || op == Op::kBroadcast || op == Op::kSlice;
      if (may_be_view && buffers_[statement.operands[0]]) {
        buffers_[statement.results[0]] = buffers_[statement.operands[0]];
      } else {
        for (const ValueId result : statement.results) make(result, statement.place, reads + 1);
      }
      if (op == Op::kLoad) add_second_buffer(statement.results[0], statement.place);
      if (op == Op::kStore) add_second_buffer(statement.operands[1], statement.place);
    }
  }

  const Kernel& kernel_;
  const Placement& placement_;
  bool is_doubled_;
  std::vector<Place> places_;                        ///< Of the statements so far.
  std::vector<std::optional<std::size_t>> buffers_;  ///< For each value, its place in `lives_`.
  std::vector<Lifetime> lives_;
  std::vector<Loop> loops_;
  BufferPeak scratch_peak_;
};

}  // namespace

BufferPeak find_buffer_peak(const Kernel& kernel, const Placement& placement, bool is_doubled) {
  return Planner(kernel, placement, is_doubled).plan();
}

}  // namespace cairn::tile
