// The submission being generated, and the evaluation of its operators.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "eval/evaluate.h"
#include "generate/journal.h"
#include "generate/out_folder.h"
#include "generate/packaging.h"
#include "generate/trial.h"

namespace cairn::generate {

/// All solutions are tried in the one folder, so that each build redoes only what has changed.
class Workbench {
 public:
  /// `folder` is the session's submission. No case that the journal has is run again.
  Workbench(eval::Session& session, OutFolder& folder, Journal& journal, eval::Observer observer);

  [[nodiscard]] eval::OpenSuite& tasks() const { return session_.tasks(); }
  [[nodiscard]] std::size_t resumed_cases() const { return resumed_cases_; }

  /// Throws as `package` does.
  [[nodiscard]] sketch::Files files_of(std::span<const Entry> entries) const;

  /// Makes these the submission. With none, it is empty.
  void deliver(std::span<const Entry> entries);

  /// The trial of each on all cases of its task. One that does not build costs the others nothing.
  /// It changes the submission, as the next two do.
  [[nodiscard]] std::vector<Trial> verify(std::span<const Entry> entries);

  /// Alone, and on these cases, or with `as_small` on their small forms. What cannot be packaged fails them.
  [[nodiscard]] Trial run(const Entry& entry, const CaseIds& ids, bool as_small = false);

  /// Why entries that pass alone do not in one submission, or "". Nothing runs if `verify` had them all together.
  [[nodiscard]] std::string clash_among(std::span<const Entry> entries);

  /// Delivers the entry, and gives the settings with which an evaluation of its own runs one case of it.
  [[nodiscard]] eval::Settings stage(const Entry& entry, std::int64_t id, bool as_small);

  /// With each of the submission's paths as the name that the entry's author knows the file by.
  [[nodiscard]] std::string as_authors(const Entry& entry, std::string text) const;

 private:
  [[nodiscard]] std::vector<Trial> evaluate(std::span<const Entry> entries, const eval::Observer& observer);
  /// A digest of all that the entry puts in a submission.
  [[nodiscard]] std::string code_of(const Entry& entry) const;
  [[nodiscard]] std::string key_of(const std::string& code, const task::Task& task, const task::Case& of) const;
  [[nodiscard]] Trial trial_of(const Entry& entry, const std::vector<eval::CaseResult>& results) const;

  eval::Session& session_;
  OutFolder& folder_;
  Journal& journal_;
  eval::Observer observer_;
  std::string setting_;  ///< All that a result depends on, but for the code and the case.
  std::size_t resumed_cases_ = 0;
  std::set<std::string> passed_together_;  ///< The codes that passed a case in the last build of several.
};

/// For a caller that wants no news.
[[nodiscard]] eval::Observer silent_observer();

}  // namespace cairn::generate
