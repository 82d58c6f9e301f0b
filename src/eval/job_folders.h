// A folder for each job of a fork server, with its own copy of the home and the package.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

#include "eval/confinement.h"

namespace cairn::eval {

class JobFolders {
 public:
  /// The package need not be filled until the first lease.
  explicit JobFolders(Confinement shared);
  ~JobFolders();

  /// For the server itself, which can write in the folders of all jobs.
  [[nodiscard]] Confinement for_server() const;

  /// Later jobs start from the shared folders again. No lease may be held.
  void forget_kept() {
    kept_.reset();
    takes_turns_ = false;
  }

  /// One job's folder. It is removed with this.
  class Lease {
   public:
    /// Waits its turn where it must. Only a job that `prepares` may be kept.
    Lease(JobFolders& folders, bool prepares);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    [[nodiscard]] const Confinement& confinement() const { return own_; }

    /// With the shared package's path in place of the copy's.
    [[nodiscard]] std::string as_shared(std::string_view text) const;

    /// True if the job made files, and no job has been kept since it began.
    [[nodiscard]] bool has_news() const;

    /// Makes what the job left the start of all later jobs. Its processes must have ended.
    void keep();

   private:
    /// Python's bytecode is left out: it serves in any folder, and is not worth a rehearsal.
    [[nodiscard]] std::uint64_t count_files() const;
    void release();

    JobFolders& folders_;
    int slot_ = 0;
    fs::path folder_;
    Confinement own_;
    std::shared_ptr<const TempDir> start_;
    std::uint64_t files_at_start_ = 0;
  };

 private:
  [[nodiscard]] Confinement moved_to(const fs::path& folder) const;

  Confinement shared_;
  TempDir root_;
  fs::path jobs_ = root_.path() / "jobs";
  std::mutex mutex_;
  std::condition_variable released_;
  std::set<int> busy_slots_;
  int waiting_for_first_slot_ = 0;
  /// Files that a job made may hold their own paths, so once any are kept all jobs use the slot where they were made.
  bool takes_turns_ = false;
  std::shared_ptr<const TempDir> kept_;
};

}  // namespace cairn::eval
