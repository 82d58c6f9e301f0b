// Finished cases, saved as they end so that an interrupted run can resume.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/descriptor.h"
#include "eval/result.h"

namespace cairn::eval {

/// A file of JSON lines. A key covers everything that decides its case's result, so stale entries are never found.
class SavedCases {
 public:
  /// Reads what an earlier run left, if `resume`. Lines that are cut short or of another version are passed over.
  SavedCases(const fs::path& file, bool resume);

  [[nodiscard]] std::optional<CaseResult> find(const std::string& key) const;
  void save(const std::string& key, const CaseResult& result);

  /// Once the reports are written nothing is left to resume.
  static void discard(const fs::path& file);

 private:
  fs::path path_;
  Descriptor file_;
  std::map<std::string, CaseResult> earlier_;
};

}  // namespace cairn::eval
