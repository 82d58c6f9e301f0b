#include "eval/submission.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "eval/named_files.h"
#include "eval/silicon/installer.h"

namespace cairn::eval {
namespace {

/// What builds, editors and Cairn itself leave in a submission.
bool is_litter(const fs::directory_entry& entry, int depth) {
  const std::string name = entry.path().filename();
  if (!entry.is_directory())
    return name == ".DS_Store" || name == ".cairn-written" || name.ends_with('~') || name.ends_with(".swp");
  if (depth == 0 && (name == "build" || name == "dist" || name.ends_with(".egg-info"))) return true;
  return name == ".git" || name == ".cache" || name == "__pycache__" || name == ".pytest_cache" ||
         fs::exists(entry.path() / "pyvenv.cfg") || fs::exists(entry.path() / "conda-meta") ||
         fs::exists(entry.path() / ".cairn-lock");
}

bool is_report_file(const std::string& name) {
  return name.starts_with(".cairn-") || name == "report.json" || name == "report.md" || name == "report.html" ||
         name == "report.sarif";
}

Snapshot take_snapshot(const Submission& submission, const fs::path& ignored) {
  Snapshot files;
  std::uint64_t bytes = 0;
  const auto refuse = [&](const std::string& cause) {
    return InputError(fmt::format("{}: {}", submission.shown.string(), cause));
  };
  for (fs::recursive_directory_iterator at(submission.folder), end; at != end; ++at) {
    const std::string name = at->path().lexically_relative(submission.folder);
    std::error_code dangling;
    const fs::path real = fs::canonical(at->path(), dangling);
    if (dangling || real == ignored || is_litter(*at, at.depth())) {
      at.disable_recursion_pending();
      continue;
    }
    // Following a link out would hand the user's other files to the submission.
    if (!is_within(real, submission.folder))
      throw refuse(name + " is a link that leaves the folder. Copy its target in.");
    if (at->is_symlink()) {
      files[name] = "link to " + real.lexically_relative(submission.folder).string();
    } else if (at->is_directory()) {
      files[name + "/"] = "folder";
    } else if (at->is_regular_file() && !(submission.folder == ignored && is_report_file(name))) {
      bytes += at->file_size();
      if (bytes > kMostSubmissionBytes) throw refuse("holds more than " + format_bytes(kMostSubmissionBytes));
      files[name] = digest(read_file(real, kMostSubmissionBytes));
    }
    if (files.size() > kMostSubmissionFiles)
      throw refuse(fmt::format("holds more than {} files", kMostSubmissionFiles));
  }
  return files;
}

Submission read_wheel(const fs::path& wheel) {
  const fs::path real = fs::canonical(wheel);
  return {.kind = Submission::Kind::kWheel,
          .shown = wheel,
          .folder = real.parent_path(),
          .files = {{real.filename(), digest(read_file(real, kMostSubmissionBytes))}}};
}

Submission read_python_file(const fs::path& file) {
  const fs::path real = fs::canonical(file);
  Submission submission{.kind = Submission::Kind::kPackage,
                        .shown = fs::is_symlink(file) ? real.parent_path() : file.parent_path(),
                        .folder = real.parent_path(),
                        .is_for_models = true,
                        .entry = real.filename()};
  for (const fs::path& name : named_files(real)) {
    const fs::path target = fs::canonical(submission.folder / name).lexically_relative(submission.folder);
    for (const fs::path& needed : {name, target}) {
      submission.files[needed] = digest(read_file(submission.folder / needed, kMostSubmissionBytes));
    }
  }
  return submission;
}

}  // namespace

std::string Submission::digest() const {
  std::vector<std::string> pieces;
  for (const auto& [name, content] : files) pieces.insert(pieces.end(), {name, content});
  return digest_pieces(pieces);
}

FileTree Submission::tree() const {
  FileTree tree;
  for (const auto& [name, content] : files) {
    const std::string path = name.ends_with('/') ? name.substr(0, name.size() - 1) : name;
    tree[path] = read_entry(folder / path);
  }
  for (const auto& beside : kind == Kind::kWheel ? fs::directory_iterator(folder) : fs::directory_iterator()) {
    if (silicon::is_installer(beside.path())) tree[beside.path().filename()] = read_entry(beside);
  }
  return tree;
}

fs::path find_wheel(const fs::path& folder, bool any_name) {
  fs::path newest;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder / "dist", missing)) {
    const std::string name = entry.path().filename();
    if (!(any_name || name.starts_with("cann_bench")) || !name.ends_with(".whl") || !entry.is_regular_file()) continue;
    if (newest.empty() || entry.last_write_time() > fs::last_write_time(newest)) newest = entry;
  }
  return newest;
}

Submission read_submission(const fs::path& path, const fs::path& ignored, bool is_for_models) try {
  if (!fs::exists(path)) throw InputError(fmt::format("{}: no such file or folder", path.string()));
  if (path.extension() == ".whl" && !fs::is_directory(path)) return read_wheel(path);
  if (path.extension() == ".asc") throw InputError(path.string() + " is a program. Use `cairn run` for it.");
  const bool is_python_file = path.extension() == ".py" && !fs::is_directory(path);
  const bool has_model_new = is_python_file || fs::exists(path / "ai_op.py") || fs::exists(path / "model_new.py");
  const bool has_package = fs::is_directory(path / "cann_bench") || fs::is_regular_file(path / "cann_bench.py");
  if (has_model_new && !has_package && !is_for_models) {
    throw InputError(path.string() + ": a ModelNew is judged against a Model. Name its file with --tasks FILE.py.");
  }
  if (is_python_file) return read_python_file(path);

  Submission submission{.shown = path, .folder = fs::canonical(path), .is_for_models = is_for_models};
  if (!fs::is_regular_file(path / "build.sh")) {
    if (const fs::path wheel = find_wheel(path, is_for_models); !wheel.empty() && !has_model_new)
      return read_wheel(wheel);
    if (!has_package && !(is_for_models && fs::is_directory(path))) {
      throw InputError(fmt::format(
          "{}: not a submission. Give a wheel, or a folder with build.sh, dist/cann_bench*.whl or cann_bench/.",
          path.string()));
    }
    submission.kind = Submission::Kind::kPackage;
  }
  submission.files = take_snapshot(submission, ignored.empty() ? ignored : fs::weakly_canonical(fs::absolute(ignored)));
  return submission;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: cannot read: {}", error.path1().empty() ? path.string() : error.path1().string(),
                               error.code().message()));
}

void copy_submission_file(const Submission& submission, const std::string& name, const fs::path& folder) {
  const fs::path from = submission.folder / name;
  const fs::path to = folder / name;
  // An earlier build may have left a link on the way, to have this process write elsewhere.
  if (fs::weakly_canonical(to.parent_path()) != to.parent_path()) {
    throw InputError(fmt::format("{}: the build replaced a folder by a link", name));
  }
  if (name.ends_with('/')) {
    fs::create_directories(to);
    return;
  }
  if (fs::is_symlink(from)) {
    fs::create_directories(to.parent_path());
    fs::remove(to);
    fs::create_symlink(fs::canonical(from).lexically_relative(from.parent_path()), to);
    return;
  }
  const std::string content = read_file(from, kMostSubmissionBytes);
  // Otherwise one version's build, or its results, would be kept under the digest of another.
  if (digest(content) != submission.files.at(name)) {
    throw InputError((submission.shown / name).string() + " changed while Cairn was starting. Run the command again.");
  }
  const bool is_script = from.extension() == ".sh";
  write_file(to, is_script ? decode_text(from, content) : content);
  // An archive made on Windows loses the mark of an executable.
  if (is_script || (fs::status(from).permissions() & fs::perms::owner_exec) != fs::perms::none) {
    fs::permissions(to, fs::perms::owner_exec, fs::perm_options::add);
  }
}

}  // namespace cairn::eval
