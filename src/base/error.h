// The four ways a command can end badly. Each has its own type, so whose fault it is never gets lost.
#pragma once

#include <stdexcept>
#include <string>

namespace cairn {

enum class ExitCode : int { kPassed = 0, kWrongKernel = 1, kBadInput = 2, kNotSupported = 3, kInternal = 4 };

class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

template <ExitCode kCode>
class ErrorOf : public Error {
 public:
  explicit ErrorOf(const std::string& message) : Error(kCode, message) {}
};

/// The candidate is at fault.
using KernelError = ErrorOf<ExitCode::kWrongKernel>;
/// A flag or a file is at fault. The message names the file, the place and the cause.
using InputError = ErrorOf<ExitCode::kBadInput>;
/// Valid on the device, but Cairn lacks it. The message names what is lacking.
using NotSupportedError = ErrorOf<ExitCode::kNotSupported>;
/// Cairn or its machine is at fault.
using InternalError = ErrorOf<ExitCode::kInternal>;

}  // namespace cairn
