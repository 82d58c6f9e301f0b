#include "sketch/host_functions.h"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"

namespace cairn::sketch {
namespace {

using enum HostType;

constexpr auto kHostFunctions = std::to_array<HostFunction>({
    {"shape", "t", kList, "$0.shape"},
    {"rank", "t", kNumber, "$0.dim()"},
    {"size", "tn", kNumber, "$0.size($1)"},
    {"dtype", "t", kDtype, "$0.dtype"},
    {"empty", "ld", kTensor, "torch.empty($0, dtype=$1, device=$d)"},
    {"blank", "l", kTensor, "views.blank($0)"},

    {"expand", "tl", kTensor, "$0.expand($1)"},
    {"reshape", "tl", kTensor, "$0.reshape($1)"},
    {"flatten", "t", kTensor, "$0.flatten()"},
    {"flatten", "tn", kTensor, "$0.flatten($1)"},
    {"flatten", "tnn", kTensor, "$0.flatten($1, $2)"},
    {"unflatten", "tnl", kTensor, "$0.unflatten($1, $2)"},
    {"squeeze", "t", kTensor, "$0.squeeze()"},
    {"squeeze", "ta", kTensor, "$0.squeeze($1)"},
    {"unsqueeze", "tn", kTensor, "$0.unsqueeze($1)"},
    {"permute", "tl", kTensor, "$0.permute($1)"},
    {"transpose", "tnn", kTensor, "$0.transpose($1, $2)"},
    {"movedim", "taa", kTensor, "$0.movedim($1, $2)"},
    {"unfold", "tnnn", kTensor, "$0.unfold($1, $2, $3)"},
    {"diagonal", "t", kTensor, "$0.diagonal()"},
    {"diagonal", "tnnn", kTensor, "$0.diagonal($1, $2, $3)"},
    {"slice", "tnbbn", kTensor, "views.sliced($*)"},
    {"take", "tnn", kTensor, "$0.select($1, $2)"},
    {"chunk", "tnnn", kTensor, "$0.chunk($1, $2)[$3]"},
    {"table", "tn", kTensor, "views.table($*)"},
    {"trim", "tln", kTensor, "views.trim($*)"},

    {"broadcast", "l+", kList, "views.broadcast($*)"},
    {"reduced", "la", kList, "views.reduced($*)"},
    {"replaced", "lan", kList, "views.replaced($*)"},
    {"product_shape", "ll", kList, "views.product_shape($*)"},
    {"len", "l", kNumber, "@len($0)"},
    {"product", "l", kNumber, "math.prod($0)"},
    {"pick", "la", kList, "views.pick($*)"},
    {"range", "n", kList, "@tuple(@range($*))"},
    {"range", "nn", kList, "@tuple(@range($*))"},
    {"range", "nnn", kList, "@tuple(@range($*))"},
    {"other_axes", "na", kList, "views.other_axes($*)"},
    {"promote", "dd", kDtype, "torch.promote_types($*)"},
    {"kind", "d", kString, "views.kind($0)"},

    {"select", "n??", kAny, "($1 if $0 else $2)"},
    {"min", "nn+", kNumber, "@min($*)"},
    {"max", "nn+", kNumber, "@max($*)"},
    {"abs", "n", kNumber, "@abs($0)"},
    {"int", "n", kNumber, "@int($0)"},
    {"float", "n", kNumber, "@float($0)"},
    {"sqrt", "n", kNumber, "math.sqrt($0)"},
    {"exp", "n", kNumber, "math.exp($0)"},
    {"log", "n", kNumber, "math.log($0)"},
    {"floor", "n", kNumber, "math.floor($0)"},
    {"ceil", "n", kNumber, "math.ceil($0)"},
    {"isinf", "n", kNumber, "math.isinf($0)"},
    {"isnan", "n", kNumber, "math.isnan($0)"},
});

void add_routines(const fs::path& folder, std::vector<HostFunction>& functions) {
  const fs::path file = folder / "signatures.txt";
  if (!fs::exists(file)) return;
  static std::deque<std::string> words;  // The functions point into it.
  const std::string_view routine = words.emplace_back(folder.filename());
  for (const std::string& line : split(read_text_file(file), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> parts = split(line, ' ');
    if (parts.size() != 3 || (parts[2] != "t" && parts[2] != "r"))
      throw InternalError(file.string() + ": expected a name, its arguments' letters, and t or r, but found " + line);
    functions.push_back(
        {words.emplace_back(parts[0]), words.emplace_back(parts[1]), static_cast<HostType>(parts[2][0]), "", routine});
  }
}

}  // namespace

std::span<const HostFunction> host_functions() {
  static const std::vector<HostFunction> kAll = [] {
    std::vector<HostFunction> functions(kHostFunctions.begin(), kHostFunctions.end());
    const fs::directory_iterator folders(installation_root() / "runtime" / "routines");
    for (const fs::path& folder : std::set<fs::path>(begin(folders), end(folders))) add_routines(folder, functions);
    return functions;
  }();
  return kAll;
}

const HostFunction* find_host_function(std::string_view name, std::size_t argument_count) {
  const std::span<const HostFunction> all = host_functions();
  const auto found = std::ranges::find_if(
      all, [&](const HostFunction& each) { return each.name == name && each.accepts(argument_count); });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace cairn::sketch
