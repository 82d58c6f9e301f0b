#include "eval/header_service.h"

#include <condition_variable>

#include "sandbox/folders.h"
#include "toolchain/object_cache.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

constexpr std::size_t kMostHeadersForOneBuild = 4;
constexpr double kMostSeconds = 120;
constexpr std::uint64_t kSharedHeaderBytes = 2 * kGiB;

}  // namespace

HeaderService::HeaderService(Confinement& build) : compiler_(build) {
  if (!build.environment.contains(toolchain::kSharedHeadersVariable)) return;
  build.policy.writable.push_back(requests_.path());
  build.environment[toolchain::kHeaderRequestsVariable] = requests_.path();
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void HeaderService::serve(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(20), [&] { return stop.stop_requested(); })) {
    std::error_code gone;
    for (fs::directory_iterator at(requests_.path(), gone), end; !gone && at != end; at.increment(gone)) {
      if (at->path().extension() != ".json" || stop.stop_requested()) continue;
      try {
        if (!at->is_symlink()) make(toolchain::read_header_request(at->path()));
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the build then makes a header of its own.
      }
      sandbox::remove_folder(at->path());
    }
  }
}

void HeaderService::make(const toolchain::HeaderRecipe& recipe) {
  const fs::path shared = compiler_.environment.at(toolchain::kSharedHeadersVariable);
  const fs::path source = recipe.source_file(shared);
  if (made_.size() == kMostHeadersForOneBuild || !made_.insert(source).second) return;
  if (!fs::exists(source)) write_file(source, recipe.source_text());
  if (read_file(source) != recipe.source_text()) return;

  const TempDir output(shared.parent_path());
  const fs::path product = output.path() / "header.pch";
  Confinement confinement = compiler_;
  confinement.policy.writable = {output.path()};
  confinement.environment["TMPDIR"] = output.path();
  std::vector<std::string> words = {toolchain::find_clang(), "-x", "c++-header", "-fpch-instantiate-templates", source};
  words.insert(words.end(), recipe.flags.begin(), recipe.flags.end());
  words.insert(words.end(), {"-o", product});
  const bool is_made = confinement.run(words, "/usr", sandbox::seconds_from_now(kMostSeconds)).status.succeeded();
  if (is_made && fs::is_regular_file(fs::symlink_status(product))) fs::rename(product, recipe.compiled_file(shared));
  toolchain::trim_cache(shared, kSharedHeaderBytes);
}

}  // namespace cairn::eval
