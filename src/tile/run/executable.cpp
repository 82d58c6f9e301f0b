#include "tile/run/executable.h"

#include <algorithm>

#include "tile/simplify.h"

namespace cairn::tile {
namespace {

class Preparer {
 public:
  Preparer(Executable& executable, const Chip& chip)
      : executable_(executable),
        kernel_(executable.plan.kernel),
        chip_(chip),
        uses_(count_uses(kernel_)),
        last_users_(kernel_.values.size()) {}

  std::vector<Step> prepare(const Region& region) {
    std::vector<Step> steps;
    steps.reserve(region.statements.size());
    for (const Statement& statement : region.statements) steps.push_back(prepare(statement));
    note_last_uses(region, steps);
    return steps;
  }

 private:
  Step prepare(const Statement& statement) {
    Step step{&statement, op_name(statement.op),
              emu::Site(emu::Site::Here(), kernel_.files[statement.place.file].c_str(), statement.place.line),
              cost_of(executable_.plan, statement, chip_)};
    step.has_used_result = std::ranges::any_of(statement.results, [&](ValueId result) { return uses_[result] > 0; });
    for (const Region& region : statement.regions) step.regions.push_back(prepare(region));
    if (is_loop(statement.op)) {
      step.loop = {executable_.loop_count++, executable_.plan.has_double_buffers ? 2U : 1U};
      note_work(step, step.loop, /*is_own=*/true);
    }
    return step;
  }

  /// The copies of an inner loop are that loop's own.
  void note_work(const Step& outer, LoopBuffers& loop, bool is_own) const {
    for (const std::vector<Step>& region : outer.regions) {
      for (const Step& step : region) {
        const Statement& statement = *step.statement;
        const Op op = statement.op;
        if (op == Op::kLoad) {
          loop.loads = loop.loads || (is_own && !kernel_.type(statement.results[0]).is_scalar());
        } else if (is_access(op)) {
          loop.stores = loop.stores || is_own;
        } else if (step.cost.kind >= Cost::Kind::kVector) {
          loop.computes = true;
        }
        note_work(step, loop, is_own && !is_loop(op));
      }
    }
  }

  /// What the region yields is released by whoever takes it.
  void note_last_uses(const Region& region, std::vector<Step>& steps) {
    std::vector<ValueId> made = region.parameters;
    for (const ValueId parameter : made) last_users_[parameter] = 0;
    for (std::size_t at = 0; at < steps.size(); ++at) {
      const Statement& statement = region.statements[at];
      const auto note = [&](const Statement& user) {
        for (const ValueId operand : user.operands) last_users_[operand] = at;
      };
      note(statement);
      for (const Region& inner : statement.regions) for_each_statement(inner, note);
      for (const ValueId result : statement.results) last_users_[made.emplace_back(result)] = at;
    }
    for (const ValueId value : made) {
      if (!kernel_.type(value).is_scalar()) steps[last_users_[value]].last_uses.push_back(value);
    }
  }

  Executable& executable_;
  const Kernel& kernel_;
  const Chip& chip_;
  std::vector<std::uint32_t> uses_;
  std::vector<std::size_t> last_users_;
};

}  // namespace

Executable::Executable(Plan planned, const Chip& chip) : plan(std::move(planned)) {
  if (!plan.is_refused()) steps = Preparer(*this, chip).prepare(plan.kernel.body);
}

}  // namespace cairn::tile
