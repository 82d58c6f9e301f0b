#include "emu/matmul/panel_cache.h"

#include <algorithm>

#include "emu/matmul/arithmetic.h"

namespace cairn::emu::matmul {

CachePlan plan_cache(const Problem& problem, const Operand& operand) {
  const TCubeTiling& tiling = problem.tiling;
  const MatmulConfig& config = problem.kind.constants.cfg;
  const std::int64_t depth = std::max(operand.is_a() ? tiling.depthA1 : tiling.depthB1, 1);
  CachePlan plan;
  if (config.doMultiDataLoad || config.doSpecialMDL) {
    const std::int64_t k_step = operand.is_a() ? tiling.stepKa : tiling.stepKb;
    if (operand.joins_along_k()) plan.k_step = std::clamp<std::int64_t>(k_step, 1, depth);
    const std::int64_t x_step = operand.is_a() ? tiling.stepM : tiling.stepN;
    if (operand.joins_along_x() && plan.k_step >= operand.k.blocks()) {
      plan.x_step = std::clamp<std::int64_t>(x_step, 1, depth / plan.k_step);
    }
  }
  plan.slots = depth / (plan.x_step * plan.k_step);
  return plan;
}

void PanelCache::start(const Operand& operand, const CachePlan& plan, std::int64_t band) {
  plan_ = plan;
  k_panels_ = ceil_div(operand.k.blocks(), plan.k_step);
  band_panels_ = ceil_div(std::min(band, operand.x.blocks()), plan.x_step);
  holds_all_ = ceil_div(operand.x.blocks(), plan.x_step) * k_panels_ <= plan.slots;
  is_streaming_ = band_panels_ * k_panels_ > plan.slots;
  pinned_ = is_streaming_ ? std::max<std::int64_t>(plan.slots - 2, 0) : 0;
  held_.assign(plan.slots, -1);
}

std::int64_t PanelCache::slot_for(std::int64_t x_panel, std::int64_t k_panel) {
  const std::int64_t in_band = x_panel % band_panels_ * k_panels_ + k_panel;
  return in_band < pinned_ ? in_band : pinned_ + turn_++ % (plan_.slots - pinned_);
}

Panel PanelCache::fetch(const Operand& operand, std::int64_t x, std::int64_t k, int& loads, Site site) {
  if (operand.is_in_l1()) return operand.resident();
  const std::int64_t x_panel = x / plan_.x_step;
  const std::int64_t k_panel = k / plan_.k_step;
  const std::int64_t key = x_panel * k_panels_ + k_panel;
  const auto found = std::ranges::find(held_, key);
  const bool is_held = found != held_.end();
  current_ = is_held ? found - held_.begin() : slot_for(x_panel, k_panel);
  const Area area{x_panel * plan_.x_step, k_panel * plan_.k_step, plan_.x_step, plan_.k_step};
  const Panel panel = operand.panel_at(slots_.at(current_), area);
  if (!is_held) {
    slots_.claim(current_, site);
    operand.load_panel(panel, site);
    held_[current_] = key;
    ++loads;
  }
  slots_.note_read(current_);
  return panel;
}

void PanelCache::finish(const Operand& operand, std::int64_t k, bool is_last_visit, Site site) {
  if (operand.is_in_l1() || ((k + 1) % plan_.k_step != 0 && k + 1 != operand.k.blocks())) return;
  if (is_last_visit || (is_streaming_ && current_ >= pinned_)) slots_.release(current_, site);
}

}  // namespace cairn::emu::matmul
