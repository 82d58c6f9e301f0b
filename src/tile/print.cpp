#include <fmt/format.h>

#include "base/json.h"
#include "tile/text.h"

namespace cairn::tile {
namespace {

class Printer {
 public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel) {}

  std::string write() {
    text_ = "tile 1\n";
    for (const std::string& file : kernel_.files) text_ += fmt::format("file {}\n", dump_json(file));
    text_ += fmt::format("kernel {} multibuffer={:d}", dump_json(kernel_.name), kernel_.is_multibuffered);
    place(kernel_.place);
    region(kernel_.body, 0);
    return text_ + "\n";
  }

 private:
  void place(Place at) {
    if (at != place_) text_ += fmt::format(" @{}:{}", at.file, at.line);
    place_ = at;
  }

  void values(const std::vector<ValueId>& ids, bool with_types) {
    for (const ValueId& id : ids) {
      text_ += fmt::format("{}%{}", &id == ids.data() ? "" : ", ", kernel_.values[id].name);
      if (with_types) text_ += ": " + to_string(kernel_.type(id));
    }
  }

  void attributes(const Statement& statement) {
    const Attributes& all = statement.attributes;
    if (statement.op == Op::kConst) {
      text_ += kernel_.type(statement.results.front()).is_float() ? fmt::format(" value={}", all.real)
                                                                  : fmt::format(" value={}", all.integer);
    }
    if (statement.op == Op::kIota) text_ += fmt::format(" start={}", all.integer);
    if (all.axis != 0) text_ += fmt::format(" axis={}", all.axis);
    if (all.kind) text_ += fmt::format(" kind={}", op_name(*all.kind));
    if (!all.list.empty()) {
      text_ += fmt::format(" {}=[{}]", statement.op == Op::kPermute ? "order" : "strides", fmt::join(all.list, ", "));
    }
    if (!all.text.empty()) text_ += " text=" + dump_json(all.text);
    for (const Switch& option : kSwitches) {
      if (all.*option.is_on) text_ += fmt::format(" {}={}", option.key, option.value);
    }
  }

  void region(const Region& region, std::size_t indent) {
    text_ += " (";
    values(region.parameters, true);
    text_ += ") {\n";
    for (const Statement& statement : region.statements) {
      if (statement.op == Op::kYield && statement.operands.empty()) continue;
      text_.append(indent + 2, ' ');
      values(statement.results, true);
      text_ += fmt::format("{}{}{}", statement.results.empty() ? "" : " = ", op_name(statement.op),
                           statement.operands.empty() ? "" : " ");
      values(statement.operands, false);
      attributes(statement);
      place(statement.place);
      for (const Region& inner : statement.regions) this->region(inner, indent + 2);
      text_ += '\n';
    }
    text_.append(indent, ' ') += '}';
  }

  const Kernel& kernel_;
  std::string text_;
  Place place_;
};

}  // namespace

std::string print(const Kernel& kernel) { return Printer(kernel).write(); }

}  // namespace cairn::tile
