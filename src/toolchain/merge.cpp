#include "toolchain/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_map>

#include "toolchain/device_code.h"
#include "toolchain/ir_editing.h"
#include "toolchain/kernels.h"

namespace cairn::toolchain {
namespace {

using ir::Linkage;

constexpr std::string_view kUnitList = "!llvm.dbg.cu = !{";
constexpr std::string_view kGroupStart = "attributes #";

bool starts_with_number(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

/// A module's lines that are neither functions nor variables.
struct Tables {
  explicit Tables(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
      text.remove_prefix(line.size());
      if (line.starts_with(kUnitList)) {
        units = line.substr(kUnitList.size(), line.find('}') - kUnitList.size());
      } else if (line.starts_with('%')) {
        types.push_back(ir::name_at(line, 0));
        lines.push_back(line);
      } else if (line.starts_with(kGroupStart)) {
        groups = std::max(groups, ir::leading_number(line.substr(kGroupStart.size()), 0) + 1);
        lines.push_back(line);
      } else if (line.starts_with('!') && starts_with_number(line.substr(1))) {
        nodes = std::max(nodes, ir::leading_number(line.substr(1), 0) + 1);
        lines.push_back(line);
      }
    }
  }

  ir::Views lines;
  ir::Views types;
  std::string_view units;  ///< The nodes of its compile units.
  std::int64_t groups = 0;
  std::int64_t nodes = 0;
};

class Merger {
 public:
  Merger(std::string_view text, const FurtherBuild& build) : text_(text), build_(build) {}

  std::string merge() {
    ir::Views roots = build_.kernels;
    if (build_.links_across_files) {
      exported_ = find_exported_helpers(further_);
      roots.insert(roots.end(), exported_.begin(), exported_.end());
    }
    const std::set<std::string_view> taken = find_reached(further_, roots, [&](auto name) { return !is_shared(name); });
    for (const std::string_view name : taken) {
      if (!is_shared(name)) new_names_[name] = ir::with_suffix(name, build_.suffix);
    }
    for (const std::string_view type : further_tables_.types) new_names_[type] = ir::with_suffix(type, build_.suffix);

    // A type must come before what depends on its size.
    std::string added;
    for (const std::string_view line : further_tables_.lines) added += renamed(line);
    for (const std::string_view name : taken) {
      if (!is_shared(name) || !is_in_first(name)) added += renamed(definition_of(name));
    }
    ir::Edits edits(text_);
    edits.append(added);
    if (tables_.units.empty() && !further_tables_.units.empty()) {
      edits.append(fmt::format("{}{}}}\n", kUnitList, renamed(further_tables_.units)));
    } else if (!further_tables_.units.empty()) {
      edits.replace(tables_.units, fmt::format("{}, {}", tables_.units, renamed(further_tables_.units)));
    }
    return edits.finish();
  }

 private:
  [[nodiscard]] bool is_in_first(std::string_view name) const {
    return first_.function(name) != nullptr || first_.variable(name) != nullptr;
  }

  /// True if the name means the same thing in both builds.
  [[nodiscard]] bool is_shared(std::string_view name) const {
    if (const ir::Function* function = further_.function(name)) {
      return function->body.empty() && !(build_.links_across_files && is_marked_for_device(*function));
    }
    const ir::Variable* variable = further_.variable(name);
    if (variable == nullptr || ir::linkage_of(variable->definition) == Linkage::kImported) return true;
    const ir::Variable* first = first_.variable(name);
    if (variable->is_constant || first == nullptr || first->is_constant) return false;
    if (variable->definition.starts_with(" = private") || is_alias(*variable)) return false;
    // The optimiser may have changed the form of a local one.
    const auto form_of = [](const ir::Variable& one) {
      return ir::split_outside_brackets(one.definition, ',').front();
    };
    return ir::linkage_of(variable->definition) != Linkage::kLocal || form_of(*variable) == form_of(*first);
  }

  [[nodiscard]] static bool is_alias(const ir::Variable& variable) {
    return std::ranges::count(ir::split_outside_brackets(variable.definition, ' '), "alias") > 0;
  }

  [[nodiscard]] std::string definition_of(std::string_view name) const {
    if (const ir::Variable* variable = further_.variable(name)) {
      return std::string(name) +
             (is_shared(name) ? std::string(variable->definition) : ir::made_local(variable->definition));
    }
    const ir::Function* function = further_.function(name);
    if (function == nullptr) ir::fail_to_understand("a name has no definition", name);
    if (function->body.empty()) return fmt::format("{}\n", function->header);
    const bool is_exported = std::ranges::count(exported_, name) > 0;
    return fmt::format("{}{{\n{}}}\n", is_exported ? std::string(function->header) : ir::made_local(function->header),
                       function->body);
  }

  /// With the new names, and with nodes and attribute groups numbered after the first module's.
  [[nodiscard]] std::string renamed(std::string_view text) const {
    std::string result;
    for (std::size_t at = 0; (at = text.find_first_of("\"@%!#")) != std::string_view::npos;) {
      result += text.substr(0, at);
      text.remove_prefix(at);
      const char sigil = text.front();
      std::string_view piece = text.substr(0, 1);
      if (sigil == '"') {
        piece = text.substr(0, std::min(text.find('"', 1), text.size() - 1) + 1);
        result += piece;
      } else if (sigil == '@' || sigil == '%') {
        piece = ir::name_at(text, 0);
        const auto found = new_names_.find(piece);
        result += found == new_names_.end() ? piece : found->second;
      } else if (starts_with_number(text.substr(1))) {
        piece = text.substr(0, text.find_first_not_of("0123456789", 1));
        const std::int64_t first = sigil == '!' ? tables_.nodes : tables_.groups;
        result += sigil + std::to_string(first + ir::leading_number(piece.substr(1), 0));
      } else {
        result += sigil;
      }
      text.remove_prefix(piece.size());
    }
    return result.append(text);
  }

  std::string_view text_;
  const FurtherBuild& build_;
  const ir::Module first_{text_};
  const ir::Module further_{build_.text};
  const Tables tables_{text_};
  const Tables further_tables_{build_.text};
  ir::Views exported_;
  std::unordered_map<std::string_view, std::string> new_names_;
};

}  // namespace

std::string merge_build(std::string_view text, const FurtherBuild& build) { return Merger(text, build).merge(); }

std::string keep_device_code_local(std::string_view text) {
  const ir::Module module(text);
  const Kernels kernels = find_kernels(module);
  ir::Views roots;
  for (const ir::Function* function : find_device_functions(module)) roots.push_back(function->name);
  ir::Edits edits(text);
  for (const std::string_view name : find_reached(module, roots)) {
    const ir::Function* function = module.function(name);
    const ir::Variable* variable = module.variable(name);
    if (kernels.stated_types.contains(name) ||
        (function == nullptr && (variable == nullptr || !variable->is_constant))) {
      continue;
    }
    // Another file may count on an explicit instantiation, which is weak_odr.
    const std::string_view start = function != nullptr ? function->header : variable->definition;
    if (start.starts_with("define linkonce_odr") || start.starts_with(" = linkonce_odr")) {
      edits.replace(start, ir::made_local(start));
    }
  }
  return edits.finish();
}

ir::Views find_exported_helpers(const ir::Module& module) {
  const Kernels kernels = find_kernels(module);
  ir::Views helpers;
  for (const ir::Function& function : module.functions()) {
    const bool is_exported =
        ir::linkage_of(function.header) == Linkage::kExported || function.header.starts_with("define weak_odr");
    if (is_exported && is_marked_for_device(function) && !kernels.stated_types.contains(function.name)) {
      helpers.push_back(function.name);
    }
  }
  return helpers;
}

}  // namespace cairn::toolchain
