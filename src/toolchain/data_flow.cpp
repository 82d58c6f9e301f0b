#include "toolchain/data_flow.h"

#include <algorithm>

#include "toolchain/device_code.h"

namespace cairn::toolchain {
namespace {

/// The pointers that an instruction's result is an offset from, or a choice between.
ir::Views sources_of(const ir::Instruction& instruction) {
  if (instruction.opcode == "getelementptr") return {instruction.operand(1).value};
  if (instruction.opcode == "select") return {instruction.operand(1).value, instruction.operand(2).value};
  ir::Views sources;
  if (instruction.opcode != "phi") return sources;
  for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
    const std::string_view pair = instruction.operand(index).value;  // "[ VALUE, BLOCK ]"
    const ir::Views both =
        pair.starts_with('[') ? ir::split_outside_brackets(pair.substr(1, pair.size() - 2), ',') : ir::Views();
    if (both.size() != 2) ir::fail_to_understand("a phi has no pair", instruction.text);
    sources.push_back(both.front());
  }
  return sources;
}

}  // namespace

DataFlow::DataFlow(const ir::Module& module, const ir::Function& function, const std::vector<ir::Block>& blocks)
    : module_(module) {
  for (const std::string_view parameter : function.parameters) {
    if (parameter.find(" byval(") != std::string_view::npos)
      copied_parameters_.insert(ir::Operand::parse(parameter).value);
  }
  for (const ir::Block& block : blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (!instruction.result.empty()) definitions_[instruction.result] = &instruction;
      if (instruction.callee.starts_with("@llvm.dbg.")) continue;
      for (const std::string_view name : ir::names_in(instruction.rest, '%')) users_[name].push_back(&instruction);
    }
  }
  find_checks(blocks);
}

const ir::Instruction* DataFlow::definition(std::string_view value) const {
  const auto found = definitions_.find(value);
  return found == definitions_.end() ? nullptr : found->second;
}

const DataFlow::Instructions& DataFlow::users(std::string_view value) const {
  static const Instructions kNone;
  const auto found = users_.find(value);
  return found == users_.end() ? kNone : found->second;
}

bool DataFlow::needs_check(std::string_view pointer) const {
  std::unordered_set<std::string_view> seen;
  for (ir::Views pending = {pointer}; !pending.empty();) {
    const std::string_view value = pending.back();
    pending.pop_back();
    if (!seen.insert(value).second || is_safe_source(value)) continue;
    const ir::Instruction* made_by = definition(value);
    const ir::Views sources = made_by == nullptr ? ir::Views() : sources_of(*made_by);
    if (sources.empty()) return true;
    pending.insert(pending.end(), sources.begin(), sources.end());
  }
  return false;
}

bool DataFlow::is_safe_source(std::string_view value) const {
  if (!value.starts_with('%')) {
    const ir::Views globals = ir::names_in(value, '@');
    const ir::Variable* variable = globals.size() == 1 ? module_.variable(globals.front()) : nullptr;
    // A longer table could hold a stored answer, so the emulator counts what is read of it.
    constexpr std::size_t kLongestDefinition = 1024;
    return variable != nullptr && variable->is_constant && variable->definition.size() <= kLongestDefinition;
  }
  const ir::Instruction* made_by = definition(value);
  if (made_by == nullptr) return copied_parameters_.contains(value);
  const ir::Function* callee = module_.function(made_by->callee);
  if (callee == nullptr || !is_emulator_entry(*callee)) return made_by->opcode == "alloca";
  if (callee->name.find("_elementE") == std::string_view::npos) return true;
  // Its one argument of 8 bits is a sdk::ScalarAccess. Of kReference, 2, it could not know whether it reads or writes.
  return std::ranges::any_of(made_by->operands, [](std::string_view text) {
    const ir::Operand argument = ir::Operand::parse(text);
    return argument.type == "i8" && argument.value != "2" && !argument.value.starts_with('%');
  });
}

void DataFlow::find_checks(const std::vector<ir::Block>& blocks) {
  for (const ir::Block& block : blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.callee == kTruncationHandler) add_check(instruction);
    }
  }
  // A block that only calls the handler, and the branches that lead to it.
  for (const ir::Block& block : blocks) {
    const auto last = block.instructions.end() - 1;
    const auto is_handler = [](const ir::Instruction& one) { return one.callee == kTruncationHandler; };
    const auto is_idle = [&](const ir::Instruction& one) {
      return serves_check(one) || one.opcode == "phi" || one.callee.starts_with("@llvm.dbg.");
    };
    if (std::none_of(block.instructions.begin(), last, is_handler) ||
        !std::all_of(block.instructions.begin(), last, is_idle)) {
      continue;
    }
    for (const ir::Instruction* user : users(block.label)) {
      if (user->opcode == "br") add_check(*user);
    }
  }
}

void DataFlow::add_check(const ir::Instruction& instruction) {
  if (!checks_.insert(&instruction).second) return;
  for (const std::string_view name : ir::names_in(instruction.rest, '%')) {
    const ir::Instruction* made_by = definition(name);
    if (made_by == nullptr || made_by->is_call() || made_by->opcode == "load") continue;
    if (std::ranges::all_of(users(name), [&](const ir::Instruction* user) { return serves_check(*user); })) {
      add_check(*made_by);
    }
  }
}

}  // namespace cairn::toolchain
