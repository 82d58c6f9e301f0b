#include "eval/job_folders.h"

#include "base/text.h"
#include "sandbox/folders.h"
#include "toolchain/object_cache.h"

namespace cairn::eval {

JobFolders::JobFolders(Confinement shared) : shared_(std::move(shared)) {
  sandbox::copy_folder(shared_.home, jobs_ / "server" / "home");
}

JobFolders::~JobFolders() { sandbox::remove_folder(root_.path()); }

Confinement JobFolders::moved_to(const fs::path& folder) const {
  Confinement moved = shared_;
  for (const auto& [member, name] : {std::pair(&Confinement::home, "home"), std::pair(&Confinement::package, "package"),
                                     std::pair(&Confinement::objects, "objects")}) {
    const fs::path& from = shared_.*member;
    if (from.empty()) continue;
    moved.*member = folder / name;
    std::erase(moved.policy.writable, from);
    for (auto& [variable, value] : moved.environment) {
      if (is_within(value, from)) value.replace(0, from.native().size(), (folder / name).native());
    }
  }
  moved.policy.writable.insert(moved.policy.writable.begin(), folder);
  if (!shared_.objects.empty()) {
    moved.policy.readable.push_back(shared_.objects);
    moved.environment[toolchain::kEarlierObjectsVariable] = shared_.objects;
  }
  moved.environment["PYTHONDONTWRITEBYTECODE"] = "1";  // Only a job that is kept has a use for it.
  return moved;
}

Confinement JobFolders::for_server() const {
  Confinement server = moved_to(jobs_ / "server");
  server.policy.writable.front() = jobs_;
  server.policy.serves_jobs = true;
  server.policy.caps = {};
  return server;
}

JobFolders::Lease::Lease(JobFolders& folders, bool prepares) : folders_(folders) {
  {
    std::unique_lock lock(folders.mutex_);
    if (prepares || folders.takes_turns_) {
      ++folders.waiting_for_first_slot_;
      folders.released_.wait(lock, [&] { return !folders.busy_slots_.contains(0); });
      --folders.waiting_for_first_slot_;
    } else {
      slot_ = folders.waiting_for_first_slot_ > 0 ? 1 : 0;
      while (folders.busy_slots_.contains(slot_)) ++slot_;
    }
    folders.busy_slots_.insert(slot_);
    start_ = folders.kept_;
  }
  folder_ = folders.jobs_ / std::to_string(slot_);
  try {
    own_ = folders.moved_to(folder_);
    if (start_) {
      sandbox::copy_folder(start_->path() / "job", folder_);
    } else {
      sandbox::copy_folder(folders.shared_.home, own_.home);
      if (!own_.package.empty()) sandbox::copy_folder(folders.shared_.package, own_.package);
    }
    if (!own_.objects.empty()) fs::create_directory(own_.objects);
    files_at_start_ = count_files();
  } catch (...) {
    release();
    throw;
  }
}

JobFolders::Lease::~Lease() { release(); }

void JobFolders::Lease::release() {
  sandbox::remove_folder(folder_);
  const std::lock_guard lock(folders_.mutex_);
  folders_.busy_slots_.erase(slot_);
  folders_.released_.notify_all();
}

std::uint64_t JobFolders::Lease::count_files() const {
  const sandbox::FolderUse use = sandbox::measure_folders({folder_});
  return use.files - use.bytecode_files;
}

std::string JobFolders::Lease::as_shared(std::string_view text) const {
  return replace_all(text, own_.package.native(), folders_.shared_.package.native());
}

bool JobFolders::Lease::has_news() const {
  const bool has_made_files = count_files() > files_at_start_;
  const std::lock_guard lock(folders_.mutex_);
  return has_made_files && start_ == folders_.kept_;
}

void JobFolders::Lease::keep() {
  std::uint64_t files_before = files_at_start_;
  if (!own_.objects.empty()) {
    toolchain::adopt_objects(own_.objects, folders_.shared_.objects);
    sandbox::remove_folder(own_.objects);
    files_before -= 1;
  }
  const bool has_made_files = count_files() > files_before;
  auto kept = std::make_shared<const TempDir>(folders_.root_.path());
  fs::rename(folder_, kept->path() / "job");
  const std::lock_guard lock(folders_.mutex_);
  folders_.kept_ = std::move(kept);
  folders_.takes_turns_ |= has_made_files;
}

}  // namespace cairn::eval
