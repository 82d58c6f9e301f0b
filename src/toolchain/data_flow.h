// Where the values of one IR function come from and go to.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "toolchain/ir_reader.h"

namespace cairn::toolchain {

/// What clang's -fsanitize=implicit-integer-truncation calls when a conversion changes a value.
inline constexpr std::string_view kTruncationHandler = "@__ubsan_handle_implicit_conversion";

class DataFlow {
 public:
  using Instructions = std::vector<const ir::Instruction*>;

  DataFlow(const ir::Module& module, const ir::Function& function, const std::vector<ir::Block>& blocks);

  /// Null for a parameter or a constant.
  [[nodiscard]] const ir::Instruction* definition(std::string_view value) const;
  [[nodiscard]] const Instructions& users(std::string_view value) const;

  /// False only if the pointer is sure to lead to a local variable, to a constant, or to what the emulator has just
  /// checked and handed out.
  [[nodiscard]] bool needs_check(std::string_view pointer) const;

  /// True if the instruction is there only for the truncation check.
  [[nodiscard]] bool serves_check(const ir::Instruction& instruction) const { return checks_.contains(&instruction); }

 private:
  [[nodiscard]] bool is_safe_source(std::string_view value) const;
  void find_checks(const std::vector<ir::Block>& blocks);
  void add_check(const ir::Instruction& instruction);

  const ir::Module& module_;
  std::unordered_set<std::string_view> copied_parameters_;
  std::unordered_map<std::string_view, const ir::Instruction*> definitions_;
  std::unordered_map<std::string_view, Instructions> users_;
  std::unordered_set<const ir::Instruction*> checks_;
};

}  // namespace cairn::toolchain
