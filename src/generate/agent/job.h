// The orchestrator's state for one task, and the steps that its loops share.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "generate/agent/answer.h"
#include "generate/agent/asker.h"
#include "generate/skills/coder.h"

namespace cairn::generate {

/// What a proposer's answer came to.
struct Attempt {
  std::optional<Solution> solution;  ///< Empty if the answer held none. The trial then says why.
  Trial trial;
  std::string rationale;
};

class Job {
 public:
  /// `model_asker` is null without a model.
  Job(const Desk& own_desk, Coder own_coder, Asker* model_asker, Budget& run_budget, Audit& run_audit)
      : desk(own_desk), coder(std::move(own_coder)), asker(model_asker), budget(run_budget), audit(run_audit) {}

  /// On the listed cases. A duplicate gets its earlier trial, and costs nothing. Its files are kept under `stem`.
  [[nodiscard]] Trial evaluate(const Solution& solution, std::string_view stem);

  /// It need not be evaluated again.
  void remember(const Tried& tried) { trials_.try_emplace(tried.solution.identity(), tried.trial); }

  /// Reads the reply's code, and evaluates it. With `keeps_structure` it must have the parent's form and kernels.
  [[nodiscard]] Attempt attempt(const models::Reply& reply, const Solution* parent, std::string_view stem,
                                bool keeps_structure);

  /// The conductor's suggestion for a failed attempt. Wrong values go to the precision debugger, whose finding joins
  /// it. If that confirms a workaround, the attempt becomes the mended one.
  [[nodiscard]] Suggestion review(Conductor& conductor, Attempt& failed);

  /// `make` is called again, with half the knowledge, while its prompt is too long for the model.
  [[nodiscard]] std::optional<models::Reply> ask(const std::function<models::Request()>& make,
                                                 std::string_view purpose);
  [[nodiscard]] std::optional<models::Reply> ask_once(const std::function<std::string()>& prompt,
                                                      std::string_view purpose);

  /// For the case that the task ends well.
  void note_repair(const Solution& failed, const Suggestion& suggestion, const Tried& passing);
  void note_gain(const Tried& before, const Tried& after, const std::string& change);

  const Desk& desk;
  Coder coder;
  Asker* const asker;
  Budget& budget;
  Audit& audit;
  std::vector<Lesson> lessons;

 private:
  [[nodiscard]] Json evidence_of(const Trial& trial) const;

  std::map<std::string, Trial> trials_;  ///< By identity.
};

}  // namespace cairn::generate
