// For planners that try many tilings, and rank them by a rough count of cycles.
#pragma once

namespace cann_bench::basics {

constexpr double kAllBytesPerCycle = 828;  ///< What all cores together move to and from HBM.
constexpr double kReadBytesPerCycle = 80;  ///< For one core alone.
constexpr double kCopiedRowCycles = 8.3;   ///< The least that a row of a copy takes.
constexpr double kLatencyCycles = 500;     ///< Of a copy.
constexpr double kCoreCycles = 57;         ///< What each core adds to a launch.

/// Keeps the first of the plans with the fewest cycles.
template <class Plan>
class Fastest {
 public:
  void offer(const Plan& plan, double cycles) {
    if (cycles_ > 0 && cycles >= cycles_) return;
    plan_ = plan;
    cycles_ = cycles;
  }

  const Plan& plan() const { return plan_; }

 private:
  Plan plan_{};
  double cycles_ = 0;
};

}  // namespace cann_bench::basics
