#include "emu/matmul/blocks.h"

#include <algorithm>

namespace cairn::emu::matmul {

Blocks::Blocks(const Problem& problem)
    : m{std::max(problem.single.m, 0), std::max(problem.tiling.baseM, 1)},
      n{std::max(problem.single.n, 0), std::max(problem.tiling.baseN, 1)},
      k{std::max(problem.single.k, 0), std::max(problem.tiling.baseK, 1)},
      is_n_first(problem.tiling.iterateOrder == 1),
      band(std::max(is_n_first ? problem.tiling.stepM : problem.tiling.stepN, 1)),
      is_partial_(problem.kind.constants.cfg.isPartialOutput),
      part_(problem.kind.part) {}

Step Blocks::at(std::int64_t place) const {
  const std::int64_t block = place / steps_per_block();
  const std::int64_t length = (is_n_first ? n : m).blocks();
  const std::int64_t first = block / (length * band) * band;
  const std::int64_t width = std::min(band, (is_n_first ? m : n).blocks() - first);
  const std::int64_t along = (block - first * length) / width;
  const std::int64_t across = first + (block - first * length) % width;
  const std::int64_t first_k = place % steps_per_block();
  return {is_n_first ? across : along, is_n_first ? along : across, first_k, is_partial_ ? first_k + 1 : k.blocks()};
}

std::int64_t Blocks::after(std::int64_t place) const {
  const std::int64_t places = k.size == 0 ? 0 : m.blocks() * n.blocks() * steps_per_block();
  while (++place < places) {
    if (part_ == sdk::MatmulPart::kAll) return place;
    const Step step = at(place);
    if (part_ == sdk::MatmulPart::kUpper ? step.m <= step.n : step.m >= step.n) return place;
  }
  return -1;
}

std::int64_t Blocks::count() const {
  std::int64_t steps = 0;
  for (std::int64_t place = after(-1); place >= 0; place = after(place)) ++steps;
  return steps;
}

}  // namespace cairn::emu::matmul
