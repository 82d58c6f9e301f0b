#include "toolchain/instrument.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cairn/plain_code.h"
#include "toolchain/data_flow.h"
#include "toolchain/ir_editing.h"
#include "toolchain/scalar_cost.h"

namespace cairn::toolchain {
namespace {

struct Place {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

/// The module's text, and the changes to it.
class Rewriter {
 public:
  Rewriter(std::string_view text, const ir::Module& module) : edits_(text), module_(module) {}

  /// Calls `hook` before `at`, with a constant struct that starts with `place` and has `fields` after it.
  void call_before(const ir::Instruction& at, std::string_view hook, const Place& place,
                   const std::vector<ir::Operand>& fields, const std::vector<ir::Operand>& arguments) {
    const std::string file =
        constant(fmt::format("[{} x i8] c{}", place.file.size() + 1, ir::quote(place.file + '\0')));
    std::string types = "ptr, i32";
    std::string values = fmt::format("ptr {}, i32 {}", file, place.line);
    append(fields, types, values);
    values = "ptr " + constant(fmt::format("{{ {} }} {{ {} }}", types, values));
    types = "ptr";
    append(arguments, types, values);
    if (module_.function(hook) == nullptr)
      declarations_[hook] = fmt::format("declare void {}({}) nounwind\n", hook, types);
    edits_.replace(at.text.substr(0, 0), fmt::format("  call void {}({}){}{}\n", hook, values,
                                                     at.location.empty() ? "" : ", !dbg ", at.location));
  }

  /// Makes `at` use the emulator's pointer in place of its operand `pointer`, which may be a bare address in UB.
  std::string resolve(const ir::Instruction& at, std::string_view pointer) {
    constexpr std::string_view kHook = "@cairnResolveAddress";
    const auto [entry, is_new] =
        resolved_.try_emplace(pointer.data(), fmt::format("%cairn.address.{}", resolved_.size()));
    if (!is_new) return entry->second;
    if (module_.function(kHook) == nullptr) declarations_[kHook] = fmt::format("declare ptr {}(ptr) nounwind\n", kHook);
    edits_.replace(at.text.substr(0, 0), fmt::format("  {} = call ptr {}(ptr {})\n", entry->second, kHook, pointer));
    edits_.replace(pointer, entry->second);
    return entry->second;
  }

  /// Whether small pointers are addresses in UB, and not null ones gone astray.
  [[nodiscard]] bool has_bare_addresses() const { return has_bare_addresses_; }

  /// Lets the emulator tell the function from host code.
  void mark(const ir::Function& function) {
    const ir::Views words = ir::split_outside_brackets(function.header, ' ');
    const auto is_later = [](std::string_view word) {
      return word == "prologue" || word == "personality" || word.starts_with('!');
    };
    const auto next = std::ranges::find_if(words, is_later);
    const char* const place = next != words.end() ? next->data() - 1 : words.back().data() + words.back().size();
    edits_.replace({place, place}, fmt::format(" prefix i64 {}", kCairnDeviceCodeMark));
  }

  void remove(const ir::Instruction& instruction) { edits_.replace(instruction.text, ""); }

  [[nodiscard]] std::string finish() const {
    std::string text = edits_.finish();
    for (const auto& [value, name] : constants_)
      text += fmt::format("{} = private unnamed_addr constant {}\n", name, value);
    for (const auto& [hook, declaration] : declarations_) text += declaration;
    return text;
  }

 private:
  static void append(const std::vector<ir::Operand>& operands, std::string& types, std::string& values) {
    for (const ir::Operand& operand : operands) {
      types += fmt::format(", {}", operand.type);
      values += fmt::format(", {} {}", operand.type, operand.value);
    }
  }

  std::string constant(const std::string& value) {
    return constants_.try_emplace(value, fmt::format("@cairn.plain.{}", constants_.size())).first->second;
  }

  ir::Edits edits_;
  const ir::Module& module_;
  std::map<std::string, std::string> constants_;
  std::map<std::string_view, std::string> declarations_;
  std::map<const char*, std::string> resolved_;
  bool has_bare_addresses_ = std::ranges::any_of(module_.functions(), [](const ir::Function& function) {
    return function.name.starts_with("@_ZN5cairn3sdk3raw") &&
           function.name.find("on_vector_core") != std::string_view::npos;
  });
};

struct Access {
  std::string_view pointer;
  std::string bytes;  ///< An i64.
  bool is_write = false;
  bool is_integer = false;
  bool is_volatile = false;
};

std::vector<Access> accesses_of_call(const ir::Instruction& call) {
  // With -fno-builtin they are plain calls.
  const auto calls = [&](std::string_view name) {
    return call.callee.starts_with(fmt::format("@llvm.{}.", name)) || call.callee == fmt::format("@{}", name);
  };
  const bool copies = calls("memcpy") || calls("memmove");
  std::vector<Access> accesses;
  if (copies || calls("memset")) {
    const std::string bytes(call.operand(2).value);
    const bool is_volatile = call.operands.back().ends_with(" true");
    if (copies) accesses.push_back({call.operand(1).value, bytes, false, false, is_volatile});
    accesses.push_back({call.operand(0).value, bytes, true, false, is_volatile});
    return accesses;
  }
  // Passing a struct by value reads it.
  constexpr std::string_view kByValue = "byval(";
  for (const std::string_view argument : call.operands) {
    for (const std::string_view word : ir::split_outside_brackets(argument, ' ')) {
      if (!word.starts_with(kByValue)) continue;
      const std::string_view type = word.substr(kByValue.size(), word.size() - kByValue.size() - 1);
      accesses.push_back({ir::Operand::parse(argument).value, ir::size_of(type)});
    }
  }
  return accesses;
}

std::vector<Access> accesses_of(const ir::Instruction& instruction) {
  const auto access = [&](std::size_t pointer, std::size_t value, bool is_write) {
    const std::string_view type = instruction.operand(value).type;
    return Access{instruction.operand(pointer).value, ir::size_of(type), is_write, type.starts_with('i'),
                  instruction.is_volatile};
  };
  if (instruction.opcode == "load") return {access(1, 0, false)};
  if (instruction.opcode == "store") return {access(1, 0, true)};
  if (instruction.opcode == "atomicrmw" || instruction.opcode == "cmpxchg")
    return {access(0, 1, false), access(0, 1, true)};
  return instruction.is_call() ? accesses_of_call(instruction) : std::vector<Access>();
}

class FunctionInstrumenter {
 public:
  FunctionInstrumenter(const ir::Module& module, const ir::Function& function, Origins& origins, Rewriter& rewriter)
      : module_(module), function_(function), origins_(origins), rewriter_(rewriter), flow_(module, function, blocks_) {
    const Origin& whole = origins_.at(function.location);
    last_place_ = {whole.file, whole.line};
    // A function of the standard library, or one without line tables, still does work.
    const std::vector<ir::Frame> frames = module.frames(function.location);
    if (whole.file.empty() && !frames.empty()) last_place_ = {frames.front().file, frames.front().line};
  }

  void run() {
    for (const ir::Block& block : blocks_) {
      label_ = block.label;
      for (const ir::Instruction& instruction : block.instructions) visit(instruction);
      end_run();
    }
    // Last, so that each comes straight before its access.
    for (const auto& [instruction, place] : accessors_) report_accesses(*instruction, place);
  }

 private:
  void visit(const ir::Instruction& instruction) {
    const Origin& origin = origins_.at(instruction.location.empty() ? function_.location : instruction.location);
    if (!instruction.location.empty() && origin.line != 0) last_place_ = {origin.file, origin.line};
    if (instruction.callee == kTruncationHandler) {
      rewriter_.remove(instruction);
      if (!origin.is_users) return;
      rewriter_.call_before(instruction, "@cairnNarrowed", last_place_, {},
                            {instruction.operand(0), instruction.operand(1)});
    }
    if (flow_.serves_check(instruction)) return;
    if (!origin.is_api) count(instruction);
    const bool is_apis_own = origin.is_checked_access || (origin.is_api && origin.file.empty());
    if (!is_apis_own && !accesses_of(instruction).empty()) accessors_.emplace_back(&instruction, place_of(instruction));
    if (instruction.is_call() && may_leave_device_code(instruction, module_)) {
      rewriter_.call_before(instruction, "@cairnCallOut", place_of(instruction), {},
                            {{"ptr", instruction.callee.empty() ? "null" : instruction.callee}});
    }
    // What comes after a call is not yet done when the call starts.
    if (instruction.is_call() && !instruction.callee.starts_with("@llvm.")) end_run();
  }

  /// An instruction that was moved or merged has no line. Its neighbours in the flow of data are the best guess.
  Place place_of(const ir::Instruction& instruction) {
    DataFlow::Instructions candidates = {&instruction};
    for (const std::string_view name : ir::names_in(instruction.rest, '%')) {
      const ir::Instruction* made_by = flow_.definition(name);
      if (made_by != nullptr && made_by->opcode == "getelementptr") candidates.push_back(made_by);
    }
    const DataFlow::Instructions& users = flow_.users(instruction.result);
    candidates.insert(candidates.end(), users.begin(), users.end());
    for (const ir::Instruction* candidate : candidates) {
      if (const Origin& origin = origins_.at(candidate->location); origin.line != 0) return {origin.file, origin.line};
    }
    return last_place_;
  }

  void count(const ir::Instruction& instruction) {
    ScalarCost cost = scalar_cost(instruction, module_);
    const bool is_empty_loop = instruction.opcode == "br" && instruction.operand(0).value == label_;
    if (is_empty_loop) cost.branches = 1;
    if (cost.total() == 0) return;
    if (run_start_ == nullptr) run_start_ = &instruction;
    run_cost_ += cost;
    run_shares_[place_of(instruction)] += cost.total();
  }

  /// The run is placed at the line that did most of it.
  void end_run() {
    if (run_start_ == nullptr) return;
    const auto busiest = std::ranges::max_element(run_shares_, {}, [](const auto& share) { return share.second; });
    std::vector<std::string> counts;
    for (const std::uint64_t count :
         {run_cost_.simple, run_cost_.floating, run_cost_.slow, run_cost_.branches, run_cost_.library}) {
      counts.push_back(std::to_string(std::min<std::uint64_t>(count, INT32_MAX)));
    }
    std::vector<ir::Operand> fields;
    fields.reserve(counts.size());
    for (const std::string& count : counts) fields.push_back({"i32", count});
    rewriter_.call_before(*run_start_, "@cairnScalarWork", busiest->first, fields, {});
    run_start_ = nullptr;
    run_cost_ = {};
    run_shares_.clear();
  }

  void report_accesses(const ir::Instruction& instruction, const Place& place) {
    const auto flag = [](bool is_set) { return ir::Operand{"i8", is_set ? "1" : "0"}; };
    for (const Access& access : accesses_of(instruction)) {
      if (!flow_.needs_check(access.pointer)) continue;
      const std::string pointer =
          rewriter_.has_bare_addresses() ? rewriter_.resolve(instruction, access.pointer) : std::string(access.pointer);
      rewriter_.call_before(instruction, "@cairnPointerAccess", place,
                            {flag(access.is_write), flag(access.is_integer), flag(access.is_volatile)},
                            {{"ptr", pointer}, {"i64", access.bytes}});
    }
  }

  const ir::Module& module_;
  const ir::Function& function_;
  Origins& origins_;
  Rewriter& rewriter_;
  const std::vector<ir::Block> blocks_ = function_.blocks();
  const DataFlow flow_;

  Place last_place_;
  std::string_view label_;
  std::vector<std::pair<const ir::Instruction*, Place>> accessors_;

  const ir::Instruction* run_start_ = nullptr;
  ScalarCost run_cost_;
  std::map<Place, std::uint64_t> run_shares_;
};

void remove_truncation_checks(const ir::Function& function, Rewriter& rewriter) {
  if (function.body.find(kTruncationHandler) == std::string_view::npos) return;
  for (const ir::Block& block : function.blocks()) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.callee == kTruncationHandler) rewriter.remove(instruction);
    }
  }
}

}  // namespace

std::string instrument(std::string_view ir_text, const SourceNames& names) {
  const ir::Module module(ir_text);
  const std::unordered_set<const ir::Function*> device_functions = find_device_functions(module);
  Origins origins(module, names);
  Rewriter rewriter(ir_text, module);
  for (const ir::Function& function : module.functions()) {
    if (device_functions.contains(&function) || is_block_entry(function)) rewriter.mark(function);
    if (device_functions.contains(&function)) {
      FunctionInstrumenter(module, function, origins, rewriter).run();
    } else {
      remove_truncation_checks(function, rewriter);
    }
  }
  return rewriter.finish();
}

}  // namespace cairn::toolchain
