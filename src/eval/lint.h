// Checking Python source against the chip's rules and the policy for calls, without running it. docs/lint.md has more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "emu/events.h"

namespace cairn::eval {

struct LintSettings {
  std::vector<fs::path> paths;       ///< Python files, and folders of them.
  std::vector<std::string> entries;  ///< Whose purity to check. Empty: ModelNew and the operators of cann_bench.
  fs::path tasks;                    ///< Its schemas tell which arguments are tensors. Empty: Cairn's suite.
  std::string chip;
  fs::path compiler_python;  ///< If set, kernels also go to the triton-ascend that it has.
  fs::path planner;          ///< bishengir-compile. Empty: that of that Python's ascendnpu-ir, if it has one.
  std::string sandbox = "auto";
};

/// How far the makers' compilers took one specialisation of a kernel.
struct Compilation {
  std::string kernel;
  std::string file;
  std::uint32_t line = 0;
  std::string stage;                      ///< The last that it passed: "nothing", "TTIR", "linalg", "memory planning".
  std::string skipped;                    ///< Why it was not taken further, if that is no fault of the kernel's.
  std::vector<std::string> guessed;       ///< The arguments whose types lint chose: "x_ptr: *fp32".
  std::optional<std::uint64_t> ub_bytes;  ///< What the plan takes. It spreads out where there is room.
};

struct LintResult {
  std::string chip;
  std::vector<emu::Finding> findings;
  std::vector<std::string> checked;
  std::vector<std::string> not_checked;
  std::vector<Compilation> compilations;

  [[nodiscard]] std::size_t error_count() const;
  [[nodiscard]] ExitCode exit_code() const { return error_count() > 0 ? ExitCode::kWrongKernel : ExitCode::kPassed; }
};

/// Throws InputError for a path that is missing or does not parse, or a compiler that does not run.
[[nodiscard]] LintResult lint(const LintSettings& settings);

}  // namespace cairn::eval
