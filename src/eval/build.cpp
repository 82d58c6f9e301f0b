#include "eval/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/installation.h"
#include "base/text.h"
#include "eval/archive.h"
#include "eval/header_service.h"
#include "eval/locks.h"
#include "eval/replay.h"
#include "eval/silicon/installer.h"
#include "sandbox/folders.h"
#include "sandbox/interrupt.h"
#include "toolchain/build_root.h"
#include "toolchain/diagnostics.h"
#include "toolchain/object_cache.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

using Method = BuildResult::Method;

constexpr int kStateVersion = 1;
constexpr std::uint64_t kKeptBuildsBytes = 4 * kGiB;
constexpr std::uint64_t kSubmissionObjectsBytes = 512 * kMiB;

fs::path kept_folder(const Submission& submission) {
  // Wheels and single files may lie beside those of other people.
  const std::string file =
      submission.kind == Submission::Kind::kWheel ? submission.files.begin()->first : submission.entry;
  return cache_root() / "builds" /
         digest_pieces({submission.folder / file, installation_root(), submission.is_for_models ? "models" : ""});
}

/// A package may hold copies of these too, and renewing the copy would not do what their edit asks.
bool steers_the_build(const fs::path& file) {
  const fs::path name = file.filename();
  return file.extension() == ".sh" || file.extension() == ".cmake" || file.extension() == ".toml" ||
         name == "CMakeLists.txt" || name == "Makefile" || name == "setup.py" || name == "setup.cfg";
}

/// Such a project may fail before it reaches the command that names what Cairn lacks.
bool is_aclnn_project(const Submission& submission) {
  std::string code;
  for (const auto& [name, content] : submission.files) {
    if (!name.ends_with("CMakeLists.txt") && !name.ends_with(".cmake")) continue;
    for (const std::string& line : split(read_file(submission.folder / name), '\n')) {
      code += replace_all(to_lower(line.substr(0, line.find('#'))), " ", "");
    }
  }
  return code.find("npu_op_package(") != std::string::npos;
}

/// The kept build of one submission folder. The sandbox may write in source/ and journal/ only.
class Workspace {
 public:
  explicit Workspace(const BuildRequest& request)
      : request_(request), submission_(request.submission), confinement_(request.confinement) {
    confinement_.policy.writable.insert(confinement_.policy.writable.end(), {source_, journal_});
    confinement_.environment[toolchain::BuildRoot::kVariable] = source_;
    confinement_.environment[toolchain::kJournalVariable] = journal_;
  }

  BuildResult build() {
    const FileLock lock =
        wait_for_lock(folder_ / "lock", request_.announce, "Waiting for another build of this submission");
    deadline_ = sandbox::seconds_from_now(request_.timeout_seconds);
    if (request_.from_clean || !replay()) run_script();
    if (result_.outcome == Outcome::kPassed) {
      save_state();
      fs::copy(package_, request_.package, fs::copy_options::recursive);
    }
    if (has_passed_a_cap_) {  // It may have left gigabytes.
      for (const fs::path& left : {state_, source_, journal_}) sandbox::remove_folder(left);
      toolchain::trim_cache(confinement_.objects, 0, std::chrono::hours(0));
    }
    toolchain::touch(folder_);
    return result_;
  }

 private:
  /// False if the script has to run.
  bool replay() try {
    const Json state = Json::parse(read_file(state_));
    if (state.at("format_version") != kStateVersion || state.at("toolchain") != request_.toolchain_identity)
      return false;
    const auto built = state.at("files").get<Snapshot>();
    const auto unfinished = state.at("unfinished").get<std::vector<std::string>>();
    if (built.size() != submission_.files.size()) return false;
    std::vector<std::string> changed;
    for (const auto& [name, content] : submission_.files) {
      if (built.at(name) != content || std::ranges::count(unfinished, name) > 0) changed.push_back(name);
    }
    for (const auto& [copy, original] : state.at("originals").items())
      record_.originals[copy] = original.get<fs::path>();
    result_.method = changed.empty() ? Method::kUnchanged : Method::kReplay;
    if (changed.empty()) return fs::is_directory(package_);

    record_.steps = toolchain::read_journal(journal_);
    std::vector<fs::path> changed_paths(changed.size());
    std::ranges::transform(changed, changed_paths.begin(), [&](const std::string& name) { return source_ / name; });
    const std::optional<ReplayPlan> plan = plan_replay(record_, changed_paths);
    if (!plan) return false;
    // If this replay fails or is cut short, these files count as changed until one succeeds.
    Json marked = state;
    marked["unfinished"] = changed;
    write_file(state_, dump_json(marked));
    for (const std::string& name : changed) copy_submission_file(submission_, name, source_);
    return run_plan(*plan);
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const std::exception&) {
    return false;  // There is no record, or it is damaged.
  }

  bool run_plan(const ReplayPlan& plan) {
    for (const toolchain::BuildStep& step : plan.steps) {
      std::vector<std::string> arguments = {"env"};  // The record is the submission's word, so it acts only inside.
      arguments.insert(arguments.end(), {"-C", step.folder, "--"});
      for (const auto& [name, value] : step.search_paths) arguments.push_back(name + "=" + value);
      arguments.push_back(toolchain::bisheng_path());
      arguments.insert(arguments.end(), step.arguments.begin(), step.arguments.end());
      if (!run(arguments, "the compiler")) {
        // An error at a line is the edit's. Any other may be the replay's, as when the script tidied up.
        const std::vector<toolchain::CompileError> errors = toolchain::find_errors(result_.log);
        return !errors.empty() && !errors.front().file.empty();
      }
    }
    for (const auto& [copy, original] : plan.copies) {
      if (!is_within(fs::canonical(original), source_)) return false;
      write_file(copy, read_file(original, kMostSubmissionBytes));
    }
    return true;
  }

  void run_script() {
    request_.announce("Running build.sh");
    result_ = {.method = Method::kScript};
    for (const fs::path& old : {state_, source_, journal_, package_}) sandbox::remove_folder(old);
    fs::create_directories(journal_);
    for (const auto& [name, content] : submission_.files) copy_submission_file(submission_, name, source_);
    if (!run({"bash", "build.sh"}, "build.sh")) {
      if (!request_.has_vendors_toolkit && is_aclnn_project(submission_))
        fail(Outcome::kNotSupported, "not supported by Cairn: aclnn projects");
      return;
    }
    const fs::path wheel = find_wheel(source_, submission_.is_for_models);
    if (wheel.empty() ? !submission_.is_for_models : !is_within(fs::canonical(wheel), source_)) {
      return fail(Outcome::kBuildFailed, "build.sh left no dist/cann_bench*.whl");
    }
    try {
      fs::create_directories(package_);
      if (!wheel.empty()) unpack_wheel(wheel, package_);
      if (submission_.is_for_models) add_built_files(/*top_modules_only=*/!wheel.empty());
      if (request_.has_vendors_toolkit) silicon::collect_installers(source_ / "dist", package_);
      trace_originals();
    } catch (const InputError& error) {
      fail(Outcome::kBuildFailed, as_users(error.what()));
    }
  }

  /// A ModelNew may load a library that was built in place, or import the wheel from a file beside build.sh.
  void add_built_files(bool top_modules_only) const {
    for (fs::recursive_directory_iterator at(source_), end; at != end; ++at) {
      if (top_modules_only) at.disable_recursion_pending();
      const fs::path name = at->path().lexically_relative(source_);
      const bool is_wanted =
          top_modules_only ? name.extension() == ".py" && name != "setup.py" : name.extension() != ".o";
      if (is_wanted && at->is_regular_file() && is_within(fs::canonical(at->path()), source_) &&
          !fs::exists(package_ / name)) {
        write_file(package_ / name, read_file(fs::canonical(at->path()), kMostSubmissionBytes));
      }
    }
  }

  /// Matches the package's files, by content and name, with what the build made or was given.
  void trace_originals() {
    std::multimap<std::string, fs::path> made;
    for (const toolchain::BuildStep& step : toolchain::read_journal(journal_)) {
      if (is_within(step.output, source_)) made.emplace(digest_file(step.output), step.output);
    }
    record_.originals.clear();
    for (const auto& entry : fs::recursive_directory_iterator(package_)) {
      if (!entry.is_regular_file()) continue;
      const std::string name = entry.path().lexically_relative(package_);
      const std::string content = digest_file(entry);
      if (made.count(content) == 1) {
        record_.originals[entry] = made.find(content)->second;
      } else if (entry.path().filename().string().find(".so") != std::string::npos) {
        record_.originals[entry] = "";
      } else if (submission_.files.contains(name) && submission_.files.at(name) == content && !steers_the_build(name)) {
        record_.originals[entry] = source_ / name;
      }
    }
  }

  void save_state() const {
    Json originals = Json::object();
    for (const auto& [copy, original] : record_.originals) originals[copy.string()] = original;
    write_file(state_, dump_json({{"format_version", kStateVersion},
                                  {"toolchain", request_.toolchain_identity},
                                  {"files", submission_.files},
                                  {"unfinished", Json::array()},
                                  {"originals", originals}}));
  }

  bool run(const std::vector<std::string>& arguments, std::string_view what) {
    const sandbox::ConfinedCompletion done = confinement_.run(arguments, source_, deadline_);
    result_.log += as_users(toolchain::strip_colours(done.output));
    if (done.status.succeeded()) return true;

    const std::vector<toolchain::CompileError> errors = toolchain::find_errors(result_.log);
    for (const toolchain::CompileError& error : errors) result_.details += error.format() + "\n";
    if (errors.empty()) result_.details = last_lines(result_.log, 15);
    has_passed_a_cap_ = done.exceeded.has_value();
    if (done.exceeded == sandbox::Cap::kMemory && !request_.has_chosen_memory) {
      fail(Outcome::kTooLarge,
           "too large for this machine: the build " + confinement_.policy.caps.describe_excess(*done.exceeded));
    } else if (done.exceeded) {
      fail(Outcome::kBuildFailed, "the build " + confinement_.policy.caps.describe_excess(*done.exceeded));
    } else if (const auto fault = toolchain::find_machine_fault(done.output)) {
      fail(Outcome::kCairnFailed, as_users(*fault));
    } else if (const auto lacking = toolchain::find_unsupported(errors); lacking && !request_.has_vendors_toolkit) {
      fail(Outcome::kNotSupported, "not supported by Cairn: " + *lacking);
    } else if (done.status.timed_out) {
      fail(Outcome::kBuildFailed, fmt::format("the build ran past its limit of {} s", request_.timeout_seconds));
    } else {
      fail(Outcome::kBuildFailed,
           errors.empty() ? fmt::format("{} {}", what, done.status.describe()) : errors[0].format());
    }
    return false;
  }

  void fail(Outcome outcome, std::string message) {
    result_.outcome = outcome;
    result_.message = std::move(message);
  }

  /// With the user's own folder in place of its copy.
  [[nodiscard]] std::string as_users(std::string_view text) const {
    return replace_all(text, (source_ / "").native(), (submission_.shown / "").native());
  }

  const BuildRequest& request_;
  const Submission& submission_;
  Confinement confinement_;
  HeaderService headers_{confinement_};
  fs::path folder_ = request_.workspace.empty() ? kept_folder(submission_) : request_.workspace;
  fs::path source_ = folder_ / "source";
  fs::path journal_ = folder_ / "journal";
  fs::path package_ = folder_ / "package";
  fs::path state_ = folder_ / "state.json";
  sandbox::Deadline deadline_;
  BuildRecord record_;
  BuildResult result_;
  bool has_passed_a_cap_ = false;
};

}  // namespace

fs::path submission_objects(const Submission& submission) {
  const fs::path folder = kept_folder(submission);
  if (fs::create_directories(folder / "objects")) toolchain::trim_cache(folder.parent_path(), kKeptBuildsBytes);
  toolchain::touch(folder);
  toolchain::trim_cache(folder / "objects", kSubmissionObjectsBytes);
  return folder / "objects";
}

BuildResult build_submission(const BuildRequest& request) {
  const auto started = sandbox::Clock::now();
  const Submission& submission = request.submission;
  BuildResult result;
  if (submission.kind == Submission::Kind::kScript) {
    result = Workspace(request).build();
  } else if (submission.kind == Submission::Kind::kWheel) {
    result.method = Method::kWheel;
    unpack_wheel(submission.folder / submission.files.begin()->first, request.package);
    const fs::path wheels = (submission.folder / submission.files.begin()->first).parent_path();
    if (request.has_vendors_toolkit) silicon::collect_installers(wheels, request.package);
  } else {
    for (const auto& [name, content] : submission.files) copy_submission_file(submission, name, request.package);
  }
  result.seconds = sandbox::seconds_since(started);
  return result;
}

}  // namespace cairn::eval
