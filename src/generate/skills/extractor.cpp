#include "generate/skills/extractor.h"

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/json_schema.h"
#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/confinement.h"
#include "eval/model_files.h"
#include "eval/open_suite.h"
#include "task/stored_outputs.h"

namespace cairn::generate {
namespace {

constexpr std::uint64_t kMostDataBytes = 4 * kGiB;

std::string text_of(const fs::path& file) {
  std::string text = read_text_file(file);
  decode_by_guess(text);
  return text;
}

/// In the kernel's folder, or up to three above it. Empty if there is none.
fs::path find_gpu_times(const fs::path& kernel) {
  fs::path folder = fs::canonical(kernel).parent_path();
  for (int above = 0; above <= 3; ++above, folder = folder.parent_path()) {
    if (fs::is_regular_file(folder / "gpu_perf.csv")) return folder / "gpu_perf.csv";
  }
  return {};
}

/// Runs cairn.porting in the sandbox, on copies in `home`.
Json run_porter(const fs::path& source, const fs::path& home, const eval::Settings& settings) {
  const fs::path data = fs::path(source).replace_extension(".pt");
  if (!fs::is_regular_file(data)) {
    throw InputError(
        fmt::format("{}: a GPU kernel with no Model needs {}, with its input_data and if possible its gpu_output",
                    source.string(), data.string()));
  }
  if (fs::file_size(data) > kMostDataBytes)
    throw InputError(fmt::format("{}: it has over {}", data.string(), format_bytes(kMostDataBytes)));
  write_file(home / "kernel.py", text_of(source));
  fs::copy_file(data, home / "given.pt");
  const fs::path times = find_gpu_times(source);
  if (!times.empty()) write_file(home / "gpu_perf.csv", text_of(times));

  const eval::Python python = eval::find_python();
  eval::prepare_npu_device(python);
  const eval::Confinement confinement =
      eval::with_toolkit(eval::confine_python(python, sandbox::choose_mechanism(settings.sandbox), home),
                         eval::resolve_chip_setting(settings.chip), home / "objects");
  const sandbox::ConfinedCompletion done =
      confinement.run({python.program, "-m", "cairn.porting", source, data, times}, home,
                      sandbox::seconds_from_now(settings.case_timeout_seconds));
  if (!done.status.succeeded()) {
    throw InputError(
        fmt::format("{}: reading it {}:\n{}", source.string(), done.status.describe(), last_lines(done.output, 10)));
  }
  for (const char* made : {"reply.json", "case.pt"}) {
    if (fs::is_symlink(home / made)) throw InputError(source.string() + ": it tampered with its own results");
  }
  Json reply = read_json(home / "reply.json");
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  return reply;
}

bool is_python_file(const fs::path& file) {
  std::error_code absent;
  return file.extension() == ".py" && fs::is_regular_file(file, absent);
}

Extraction extract_gpu_kernel(const eval::ExtractRequest& request) {
  const TempDir home;
  const Json reply = run_porter(request.source, home.path(), request.settings);
  const std::string stem = request.source.stem();
  const fs::path folder = request.out.empty() ? fs::path(stem + "_task") : request.out;
  const sketch::Files files = {{folder / (stem + ".py"), reply.at("task")},
                               {folder / (stem + ".pt"), read_file(home.path() / "case.pt", kMostDataBytes)}};
  for (const auto& [file, content] : files) {
    if (!fs::exists(file) || (request.overwrite && !fs::equivalent(folder, fs::absolute(request.source).parent_path())))
      continue;
    if (read_file(file, kMostDataBytes) != content) throw InputError(file.string() + " exists. Name another folder.");
  }
  for (const auto& [file, content] : files) write_file(fs::absolute(file), content);

  Extraction made{{{folder / (stem + ".py"), folder / (stem + ".pt")}, reply.at("notes"), 1}};
  made.gpu = {text_of(request.source), solution_of({{kHostFile, reply.at("port")}}, sketch::Language::kTriton)};
  if (reply.at("time_us").is_number()) made.gpu->time_us = reply["time_us"];
  return made;
}

}  // namespace

bool needs_extraction(const fs::path& file) {
  if (!is_python_file(file)) return false;
  return std::ranges::none_of(split(text_of(file), '\n'), [](const std::string& whole) {
    const std::string line(trim(whole.substr(0, whole.find('#'))));
    const bool imports = line.starts_with("from ") || line == "Model" || line == "Model,";
    return line.starts_with("class Model(") || line.starts_with("class Model:") || line.starts_with("Model =") ||
           (imports && eval::has_word(line, "Model"));
  });
}

bool fit_to_stored_outputs(eval::Settings& settings, bool chooses_standard) {
  if (!task::has_stored_outputs(settings.tasks)) return false;
  if (chooses_standard) settings.standard = verify::Standard::kCannbot;
  settings.size = eval::Size::kFull;
  settings.selection.hidden_count = 0;
  settings.selection.wants_small = false;
  return true;
}

Extraction extract(const eval::ExtractRequest& request) try {
  const auto has = [&](const char* word) { return eval::has_word(text_of(request.source), word); };
  const bool is_gpu_kernel = needs_extraction(request.source) && has("triton") && has("jit");
  return is_gpu_kernel ? extract_gpu_kernel(request) : Extraction{eval::extract_task(request)};
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace cairn::generate
