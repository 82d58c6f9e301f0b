#include "generate/solution.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/encoding.h"
#include "base/text.h"
#include "eval/submission.h"
#include "generate/source_text.h"
#include "sketch/text.h"

namespace cairn::generate {
namespace {

using sketch::Language;

std::string read_source(const fs::path& file) {
  std::string text = read_text_file(file, kMostSourceBytes);
  decode_by_guess(text);
  return text;
}

Solution read_whole(const fs::path& folder) {
  constexpr std::uint64_t kMostBytes = 64 * kMiB;
  const eval::Submission submission = eval::read_submission(folder, {}, /*is_for_models=*/true);
  Solution whole{.language = Language::kTriton, .is_whole = true};
  std::uint64_t bytes = 0;
  for (const auto& [name, content] : submission.files) {
    if (name.ends_with('/') || !fs::is_regular_file(submission.folder / name)) continue;
    bytes += (whole.sources[name] = read_file(submission.folder / name, kMostBytes)).size();
    if (bytes > kMostBytes) throw InputError(fmt::format("{}: holds more than 64 MiB", folder.string()));
    if (name.ends_with(".asc") || name.ends_with(".cpp")) whole.language = Language::kAscendC;
  }
  if (whole.sources.empty()) throw InputError(folder.string() + ": the folder is empty");
  return whole;
}

/// The first name after `from` that a bracket follows, and that is no attribute.
std::string declared_after(std::string_view text, std::size_t from) {
  for (std::size_t open = text.find('(', from); open != std::string::npos; open = text.find('(', open + 1)) {
    const std::string_view name = name_before(text, open);
    if (!name.empty() && !name.starts_with("__")) return std::string(name);
  }
  return "";
}

std::vector<std::string> lines_of(const Solution& solution) {
  std::vector<std::string> lines;
  for (const auto& [name, text] : solution.texts()) std::ranges::move(split(text, '\n'), std::back_inserter(lines));
  return lines;
}

}  // namespace

std::string_view Solution::form() const { return sketch ? "sketch" : language_name(language); }

sketch::Files Solution::texts() const {
  sketch::Files all = sources;
  if (sketch) all[kSketchFile] = print(*sketch);
  return all;
}

std::string Solution::identity() const {
  std::vector<std::string> pieces = {std::string(language_name(language))};
  for (const auto& [name, text] : texts()) {
    pieces.push_back(name);
    const std::string_view comment = name.extension() == ".py" ? "#" : "//";
    for (const std::string& line : split(text, '\n')) {
      if (!trim(line).empty() && !trim(line).starts_with(comment))
        pieces.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    }
  }
  return digest_pieces(pieces);
}

std::vector<std::string> Solution::kernel_names() const {
  std::set<std::string> names;
  if (sketch) {
    for (const sketch::Kernel& kernel : sketch->kernels) names.insert(kernel.name);
  }
  for (const auto& [name, text] : sources) {
    const bool is_python = name.extension() == ".py";
    const std::string_view mark = is_python ? "@triton.jit" : "__global__";
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
      const std::string found = declared_after(text, is_python ? text.find("def ", at) : at);
      // A jit function that nothing launches is only a helper.
      if (!is_python || text.find(found + "[") != std::string::npos) names.insert(found);
    }
  }
  return {names.begin(), names.end()};
}

Solution solution_of(sketch::Files texts, Language language) {
  for (const auto& [name, text] : texts) {
    if (text.size() > kMostSourceBytes) throw InputError(fmt::format("{} has over 1 MiB", name.string()));
  }
  Solution solution{.language = language};
  if (const auto text = texts.extract(kSketchFile)) {
    solution.sketch = sketch::parse(text.mapped(), kSketchFile);
    if (texts.contains(kAscendFile) && !texts.contains(kHostFile))
      throw InputError("give a sketch or Ascend C, and not both");
  } else if (!texts.contains(kHostFile)) {
    throw InputError(texts.empty() ? "there is no code" : "the Ascend C needs its host code, kernel.py, too");
  } else {
    const bool calls_routines = texts[kHostFile].find("cann_bench.routines.") != std::string::npos;
    solution.language = calls_routines ? Language::kAscendC : Language::kTriton;
  }
  if (texts.contains(kAscendFile)) solution.language = Language::kAscendC;
  solution.sources = std::move(texts);
  return solution;
}

Solution read_solution(const fs::path& path, Language language) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) {
    if (path.extension() == ".sketch") return {language, sketch::read_sketch(path)};
    if (path.extension() != ".py" && path.extension() != ".asc")
      throw InputError(path.string() + ": expected a folder, or a file that ends in .sketch, .py or .asc");
  }
  const fs::path stem = fs::is_directory(path, absent) ? path / "kernel" : path;
  const auto beside = [&](const fs::path& kind) { return fs::path(stem).replace_extension(kind.extension()); };
  const bool is_submission = fs::exists(path / "build.sh", absent) ||
                             (!fs::exists(beside(kHostFile), absent) && !fs::exists(beside(kSketchFile), absent));
  if (fs::is_directory(path, absent) && is_submission) return read_whole(path);
  sketch::Files texts;
  for (const char* kind : {kHostFile, kAscendFile, kSketchFile}) {
    if (beside(kind) == path || fs::exists(beside(kind), absent)) texts[kind] = read_source(beside(kind));
  }
  // Triton needs no other file, so what lies beside it is left from other work.
  if (texts.contains(kHostFile) && path.extension() != ".asc" &&
      texts[kHostFile].find("triton.jit") != std::string::npos)
    texts = {{kHostFile, texts[kHostFile]}};
  return solution_of(std::move(texts), language);
}

std::optional<Solution> with_text(Solution solution, const fs::path& file, const std::string& text) try {
  if (solution.sketch && file == kSketchFile) {
    solution.sketch = sketch::parse(text, kSketchFile);
  } else {
    solution.sources[file] = text;
  }
  return solution;
} catch (const InputError&) {
  return std::nullopt;
}

std::string changed_lines(const Solution& before, const Solution& after) {
  constexpr int kMostOfEach = 20;
  const auto only_in = [](const Solution& one, const Solution& other, std::string_view mark) {
    const std::vector<std::string> others = lines_of(other);
    const std::set<std::string> known(others.begin(), others.end());
    std::string text;
    int count = 0;
    for (const std::string& line : lines_of(one)) {
      if (known.contains(line) || trim(line).empty() || ++count > kMostOfEach + 1) continue;
      text += fmt::format("{} {}\n", mark, count > kMostOfEach ? "..." : clipped(trim(line), 200));
    }
    return text;
  };
  return only_in(before, after, "-") + only_in(after, before, "+");
}

}  // namespace cairn::generate
