#include "toolchain/device_code.h"

#include <algorithm>

#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

/// Host code may print and assert too.
bool is_device_only_entry(const ir::Function* function) {
  return function != nullptr && is_emulator_entry(*function) && !function->name.starts_with("@_ZN5cairn3sdk5printE") &&
         !function->name.starts_with("@_ZN5cairn3sdk14fail_assertionE");
}

/// These headers compute in place, as with sqrt and AlignUp, and tell the emulator nothing of it.
bool holds_scalar_arithmetic(std::string_view header) {
  return header.ends_with("/builtins.h") || header.ends_with("/scalar.h") || header.ends_with("/traits.h");
}

bool is_standard_header(std::string_view file) {
  return file.starts_with("/usr/include/") || file.find("/include/c++/") != std::string_view::npos;
}

}  // namespace

bool is_emulator_entry(const ir::Function& function) {
  return function.body.empty() && function.name.starts_with("@_ZN5cairn3sdk");
}

bool is_marked_for_device(const ir::Function& function) { return function.has_attribute("hot"); }

bool is_block_entry(const ir::Function& function) {
  // A name that holds a lambda's has quotes.
  return !function.body.empty() &&
         starts_with_any(function.name, {"@_ZZN5cairn3sdk13launch_blocks", "@\"_ZZN5cairn3sdk13launch_blocks"});
}

bool may_leave_device_code(const ir::Instruction& call, const ir::Module& module) {
  // Assembly without instructions only steers the optimiser.
  if (call.callee.empty()) return call.rest.find(R"( "", )") == std::string_view::npos;
  // The accesses of these three are checked and timed where they are called by name.
  if (call.callee.starts_with("@llvm.") || is_any(call.callee, {"@memcpy", "@memmove", "@memset"})) return false;
  const ir::Function* callee = module.function(call.callee);
  return callee == nullptr || (callee->body.empty() && !is_emulator_entry(*callee));
}

std::set<std::string_view> find_reached(const ir::Module& module, ir::Views pending,
                                        const std::function<bool(std::string_view)>& follows) {
  std::set<std::string_view> seen;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!seen.insert(name).second || (follows && !follows(name))) continue;
    ir::Views texts;
    if (const ir::Function* function = module.function(name)) texts = {function->header, function->body};
    if (const ir::Variable* variable = module.variable(name)) texts = {variable->definition};
    for (const std::string_view text : texts) std::ranges::copy(ir::names_in(text, '@'), std::back_inserter(pending));
  }
  return seen;
}

std::unordered_set<const ir::Function*> find_device_functions(const ir::Module& module) {
  std::vector<std::string_view> pending;
  for (const ir::Function& function : module.functions()) {
    const auto is_device_call = [&](std::string_view name) { return is_device_only_entry(module.function(name)); };
    if (is_marked_for_device(function) || std::ranges::any_of(ir::names_in(function.body, '@'), is_device_call)) {
      pending.push_back(function.name);
    }
  }
  std::unordered_set<const ir::Function*> found;
  for (const std::string_view name : find_reached(module, pending)) {
    if (const ir::Function* function = module.function(name); function != nullptr && !function->body.empty()) {
      found.insert(function);
    }
  }
  return found;
}

const Origin& Origins::at(std::string_view location) {
  if (const auto found = known_.find(location); found != known_.end()) return found->second;
  Origin origin;
  bool is_innermost = true;
  for (const ir::Frame& frame : module_.frames(location)) {
    if (frame.file.starts_with(names_.sdk_folder)) {
      origin.is_api |= !holds_scalar_arithmetic(frame.file);
      origin.is_checked_access |=
          starts_with_any(frame.function, {"GetValue", "SetValue", "ReadGmByPassDCache", "WriteGmByPassDCache"});
    } else if (!is_standard_header(frame.file)) {
      origin.file = site_name(frame.file);
      origin.line = frame.line;
      origin.is_users = is_innermost;
      break;
    }
    is_innermost = false;
  }
  return known_[location] = origin;
}

std::string Origins::site_name(const std::string& file) const {
  // The longest prefix wins, as in clang.
  std::string name = file;
  std::size_t longest = 0;
  for (const std::string& map : names_.prefix_maps) {
    const std::size_t equals = map.find('=');
    if (equals == std::string::npos || equals <= longest || !file.starts_with(map.substr(0, equals))) continue;
    longest = equals;
    name = map.substr(equals + 1) + file.substr(equals);
  }
  return name;
}

}  // namespace cairn::toolchain
