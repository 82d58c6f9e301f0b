// What vetting has to say about a task.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace cairn::eval::vet {

enum class Severity : std::uint8_t {
  kWarning,
  kSkipped,  ///< This machine or Cairn cannot run the case.
  kError,
};

struct Remark {
  Severity severity;
  std::string kind;  ///< A stable key, such as "luck".
  std::string message;
  std::optional<std::int64_t> case_id;
};

struct TaskRemarks {
  std::string name;
  std::size_t cases = 0;
  std::vector<Remark> remarks;
  double seconds = 0;  ///< Measured, and summed over its cases.

  [[nodiscard]] std::size_t count(Severity severity) const;
};

[[nodiscard]] std::string_view severity_name(Severity severity);

/// Bad input after an error, else not supported if a case was skipped.
[[nodiscard]] ExitCode exit_code(const std::vector<TaskRemarks>& tasks);

[[nodiscard]] Json to_json(const std::vector<TaskRemarks>& tasks);

}  // namespace cairn::eval::vet
