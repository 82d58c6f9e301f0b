// The terms on which a running server scores: its tasks, its chips and its board.
#pragma once

#include "server/settings.h"
#include "store/store.h"

namespace cairn::server {

/// The digest of each task and of each file of anchors. Tasks that were edited under one version number still rank
/// apart.
using Contents = std::map<std::string, std::string>;
[[nodiscard]] Contents contents_of(const task::Suite& suite);

/// The one that draws a season's hidden cases.
[[nodiscard]] std::uint64_t hidden_seed(const store::Store& store, std::string_view season);

/// Throws NotSupportedError if submissions would run unconfined. Otherwise "auto" becomes the mechanism that works.
void require_sandbox(eval::Settings& evaluation);

class Contest {
 public:
  /// Throws InputError or NotSupportedError if no submission could be scored on these settings.
  Contest(const Settings& settings, store::Store& store);

  [[nodiscard]] const std::string& board() const { return board_; }
  [[nodiscard]] const Contents& contents() const { return contents_; }
  /// Empty if the device tells the chip.
  [[nodiscard]] const std::vector<std::string>& chips() const { return chip_names_; }
  /// "full", and "micro" if some task is in that.
  [[nodiscard]] std::vector<std::string> suites() const;
  [[nodiscard]] const std::vector<std::string>& micro_operators() const { return micro_; }

  /// Each with its specification and its public cases.
  [[nodiscard]] const Json& tasks() const { return tasks_; }

  /// Without the submission's folders. Throws InputError if its chip or its suite is no longer offered.
  [[nodiscard]] eval::Settings settings_for(const store::Claim& claim) const;

  /// False if the data folder or the cache has less room than the settings keep free.
  [[nodiscard]] bool has_disk_room() const;

  [[nodiscard]] bool has_model_tasks() const { return has_model_tasks_; }

 private:
  const Settings& settings_;
  const store::Store& store_;
  eval::Settings evaluation_;
  std::vector<std::string> chip_names_;
  std::vector<std::string> chip_settings_;
  std::vector<std::string> micro_;
  Json tasks_ = Json::array();
  bool has_model_tasks_ = false;
  Contents contents_;
  std::string board_;
};

}  // namespace cairn::server
