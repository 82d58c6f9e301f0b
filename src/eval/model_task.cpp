#include "eval/model_task.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "eval/case_runner.h"
#include "eval/failure.h"
#include "eval/model_files.h"
#include "eval/named_files.h"
#include "task/stored_outputs.h"

namespace cairn::eval {
namespace {

using Kind = task::Input::Kind;

constexpr std::uint64_t kMostDataBytes = 2 * kGiB;

struct StagedManifest {
  task::Manifest manifest;
  Json for_worker;  ///< Null if the task has none.
};

/// As in `json.loads(line)`, and unlike `json.load(file)` or `json.loads(path.read_text())`.
bool reads_by_line(const std::string& source) {
  const std::vector<std::string> lines = split(source, '\n');
  const auto parses_a_line = [](const std::string& line) {
    const bool parses_all = line.find(".read") != std::string::npos && !has_word(line, "for");
    return has_word(line, "loads") && !parses_all;
  };
  return std::ranges::any_of(lines, parses_a_line) || !(has_word(source, "load") || has_word(source, "loads"));
}

/// However it was saved, the task gets it in the form that it reads: a line for each case, or an array.
StagedManifest stage_manifest(const fs::path& file, const std::string& source, const fs::path& folder) {
  const bool reads_it = has_word(source, "get_input_groups");
  StagedManifest staged{task::parse_manifest(file, read_text_file(file), reads_it ? source : "")};
  const bool is_lines = !reads_it || reads_by_line(source);
  std::vector<std::string> lines;
  Json entries = Json::array();
  for (const task::ManifestEntry& entry : staged.manifest.entries) {
    lines.push_back(entry.text);
    entries.push_back({{"line", entry.line}, {"text", entry.text}});
  }
  const bool is_one_object = lines.size() == 1 && !staged.manifest.is_array;
  write_file(folder / file.filename(),
             is_lines || is_one_object ? join(lines, "\n") + "\n" : "[" + join(lines, ",\n") + "]\n");
  staged.for_worker = {{"file", file}, {"name", file.filename()}, {"entries", entries}, {"is_lines", is_lines}};
  return staged;
}

/// The copies go to a folder that has the task file's own path, below `stage`. It has no dots, for the sake of
/// `__file__.replace(".py", ".json")`.
StagedManifest stage_files(task::Task& task, const fs::path& stage) {
  const fs::path folder = stage / replace_all(task.model_file.relative_path().native(), ".", "%");
  const std::string source = read_text_file(task.model_file);
  std::vector<std::string> pieces;
  for (const fs::path& name : named_files(task.model_file)) {
    const fs::path from = task.model_file.parent_path() / name;
    const bool is_text = name.extension() == ".py" || name.extension() == ".json" || name.extension() == ".csv";
    const std::string content = is_text ? read_text_file(from, kMostDataBytes) : read_file(from, kMostDataBytes);
    write_file(folder / name, content);
    pieces.insert(pieces.end(), {name, digest(content)});
  }
  write_file(folder / task.model_file.filename(), source);
  StagedManifest staged;
  if (const std::optional<fs::path> manifest = find_manifest(task.model_file)) {
    staged = stage_manifest(*manifest, source, folder);
    pieces.push_back(digest_file(*manifest));
  }
  task.digest = digest_pieces(pieces);
  return staged;
}

std::string dim_attr_of(std::size_t output) { return fmt::format("$dim{}", output); }

task::Case read_case(const task::Task& task, const Json& surveyed, std::int64_t id) {
  task::Case read{
      .id = id,
      .note = surveyed.at("note"),
      .attrs = surveyed.at("attrs"),
      .unsupported = surveyed.at("unsupported"),
      .recipe = surveyed.at("recipe"),
      .working_bytes = static_cast<std::uint64_t>(std::min(surveyed.at("working_bytes").get<double>(), 1e18))};
  read.attrs["$model"] = surveyed.at("plan");
  for (std::size_t at = 0; const Json& rule : surveyed.at("index_rules")) {
    if (!rule.is_null()) read.attrs[dim_attr_of(at)] = rule.at("dim");
    ++at;
  }
  if (const std::string warning = surveyed.at("warning"); !warning.empty()) read.warnings.push_back(warning);
  for (const task::TensorSpec& spec : task.inputs) {
    task::Input& input = read.inputs.emplace_back(task::Input{.name = spec.name});
    if (!surveyed.at("inputs").contains(spec.name)) continue;
    const Json& given = surveyed["inputs"][spec.name];
    input.kind = given.is_array() ? Kind::kList : Kind::kTensor;
    for (const Json& member : given.is_array() ? given : Json::array({given})) {
      const std::string name = member.at("dtype");
      const std::optional<DType> dtype = parse_dtype(name);
      if (!dtype) read.unsupported = fmt::format("not supported by Cairn: tensors of {}", name);
      const TensorType type{dtype.value_or(DType::kFloat32), member.at("shape").get<Shape>()};
      try {
        (void)type.elements();
      } catch (const InputError& absurd) {
        throw InputError(fmt::format("{}: {}: {}", task.model_file.string(), spec.name, absurd.what()));
      }
      input.tensors.push_back({.type = type});
    }
  }
  return read;
}

void declare_inputs(task::Task& task, const Json& cases) {
  for (const Json& surveyed : cases) {
    for (const auto& [name, given] : surveyed.at("inputs").items()) {
      auto spec = std::ranges::find(task.inputs, name, &task::TensorSpec::name);
      if (spec == task.inputs.end()) spec = task.inputs.insert(spec, {.name = name});
      const std::string dtype = (given.is_array() ? given.at(0) : given).at("dtype");
      if (std::ranges::count(spec->dtypes, dtype) == 0) spec->dtypes.push_back(dtype);
    }
  }
}

/// Indices from sorting an input are checked by the values they point at, if that holds in every case.
void declare_outputs(task::Task& task, const Json& cases) {
  const auto indexed_inputs = [](const Json& surveyed) {
    std::vector<std::string> names;
    for (const Json& rule : surveyed.at("index_rules"))
      names.push_back(rule.is_null() ? "" : rule.at("input").get<std::string>());
    return names;
  };
  const std::vector<std::string> first = indexed_inputs(cases.at(0));
  const bool all_agree = std::ranges::all_of(cases, [&](const Json& one) { return indexed_inputs(one) == first; });
  if (!all_agree || std::ranges::all_of(first, &std::string::empty)) {
    task.outputs = {{.name = "output"}};
    return;
  }
  for (std::size_t at = 0; at < first.size(); ++at) {
    task::TensorSpec& output = task.outputs.emplace_back(
        task::TensorSpec{.name = fmt::format("output[{}]", at), .compare = first[at].empty()});
    if (!output.compare)
      output.index_gather = task::IndexGather{.input = first[at], .dim_attr = dim_attr_of(at), .value_reference = true};
  }
}

void warn_if_too_large(task::Case& of, const Settings& settings) try {
  check_fits_memory(of, /*can_split=*/false, settings);
} catch (const Failure& failure) {
  of.warnings.emplace_back(failure.what());
}

/// The listed cases again, in turn, on values that nobody has seen.
void add_hidden_cases(task::Task& task, const task::Selection& selection) {
  if (selection.hidden_count > 0 && task::has_stored_outputs(task.model_file)) {
    task.cases.front().warnings.emplace_back("the task's outputs are stored, so it has no hidden cases");
    return;
  }
  const std::size_t listed = task.cases.size();
  for (std::size_t at = 0; at < static_cast<std::size_t>(selection.hidden_count); ++at) {
    const std::string hash = digest(fmt::format("{} {}", selection.hidden_seed, at));
    const auto hide = [&](task::Case copy) {
      copy.id = static_cast<std::int64_t>(listed + at + 1);
      copy.is_hidden = true;
      copy.seed_offset = static_cast<std::uint32_t>(std::stoul(hash.substr(0, 8), nullptr, 16));
      return copy;
    };
    task::Case hidden = hide(task.cases[at % listed]);
    if (hidden.small) hidden.small = std::make_shared<task::Case>(hide(*hidden.small));
    task.cases.push_back(std::move(hidden));
  }
}

Json survey(const task::Task& task, const Json& manifest, Reference& reference, const Settings& settings) {
  const task::Selection& selection = settings.selection;
  const Json request = {{"job", "survey_model"},
                        {"manifest", manifest},
                        {"memory_bytes", settings.memory_bytes},
                        {"wants_small", settings.size == Size::kSmall || selection.wants_small},
                        {"case_ids", selection.hidden_count > 0 ? Json::array() : Json(selection.case_ids)}};
  Json reply;
  try {
    reply = reference.run(task, request, sandbox::SharedMemory()).reply;
  } catch (const Failure& failure) {
    if (failure.outcome == Outcome::kTooLarge)
      throw NotSupportedError(task.model_file.string() + ": " + failure.what());
    throw InputError(std::string(trim(fmt::format("{}\n{}", failure.what(), failure.details))));
  }
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  if (reply.contains("too_large")) {
    throw NotSupportedError(fmt::format("{}: too large for this machine: {}", task.model_file.string(),
                                        reply["too_large"].get<std::string>()));
  }
  return reply;
}

}  // namespace

std::optional<fs::path> find_manifest(const fs::path& file) {
  const std::string source = read_text_file(file);
  const bool has_groups = has_word(source, "get_input_groups");
  const auto lists_inputs = [](const fs::path& manifest) {
    return read_text_file(manifest, kMostDataBytes).find("\"inputs\"") != std::string::npos;
  };
  std::vector<fs::path> named;
  std::vector<fs::path> beside;
  for (const fs::path& name : named_files(file)) {
    const fs::path path = file.parent_path() / name;
    if (name.has_parent_path() || (name.extension() != ".json" && name.extension() != ".jsonl")) continue;
    const bool is_named = has_word(source, name.native());
    if (is_named && has_groups && (name.stem() == file.stem() || lists_inputs(path))) named.push_back(path);
    // Beside get_inputs, it may be a file of settings.
    if (name.stem() == file.stem() && (has_groups || !has_word(source, "get_inputs") || lists_inputs(path))) {
      beside.push_back(path);
    }
  }
  if (named.size() == 1) return named.front();
  for (const char* extension : {".json", ".jsonl"}) {
    const fs::path manifest = fs::path(file).replace_extension(extension);
    if (beside.empty() && fs::is_symlink(manifest)) {
      throw InputError(manifest.string() + " is a link that leaves the task's folder. Copy its target in.");
    }
  }
  if (beside.size() > 1 && !has_groups) {
    throw InputError(
        fmt::format("{} and {} could both be the manifest. Keep one.", beside[0].string(), beside[1].string()));
  }
  return beside.size() == 1 ? std::optional(beside.front()) : std::nullopt;
}

void load_model_task(task::Task& task, const fs::path& stage, Reference& reference, const Settings& settings) {
  const StagedManifest staged = stage_files(task, stage);
  const Json reply = survey(task, staged.for_worker, reference, settings);
  task.description = reply.at("description");
  task.schema.text = reply.at("signature");
  declare_inputs(task, reply.at("cases"));
  declare_outputs(task, reply.at("cases"));
  const std::vector<task::ManifestEntry>& entries = staged.manifest.entries;
  for (const Json& surveyed : reply["cases"]) {
    const std::size_t at = task.cases.size();
    const auto read = [&](const Json& form) {
      task::Case one = read_case(task, form, static_cast<std::int64_t>(at) + 1);
      if (at < entries.size())
        one.warnings.insert(one.warnings.end(), entries[at].warnings.begin(), entries[at].warnings.end());
      warn_if_too_large(one, settings);
      return one;
    };
    task::Case full = read(surveyed);
    if (surveyed.contains("small")) full.small = std::make_shared<task::Case>(read(surveyed["small"]));
    task.cases.push_back(std::move(full));
  }
  add_hidden_cases(task, settings.selection);
}

}  // namespace cairn::eval
