// A leaderboard's data folder. All that must last is in one database there.
#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "store/database.h"

namespace cairn::store {

/// Several threads and processes may use a folder at once.
class Store {
 public:
  enum class IfMissing : std::uint8_t { kCreate, kRefuse };

  /// Migrates the database. Throws InputError.
  Store(fs::path folder, IfMissing if_missing);

  /// A connection, lent until this is destroyed. A thread may hold only one.
  class Lease {
   public:
    explicit Lease(Store& store);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    [[nodiscard]] Database& operator*() const { return *database_; }
    [[nodiscard]] Database* operator->() const { return database_.get(); }

   private:
    Store& store_;
    std::unique_ptr<Database> database_;
  };

  [[nodiscard]] Lease lease() { return Lease(*this); }
  [[nodiscard]] const fs::path& folder() const { return folder_; }

  /// From the folder's secret, which was drawn when it was made.
  [[nodiscard]] std::uint64_t seed_for(std::string_view purpose) const;

  /// One file with a consistent copy of everything, even while a server runs. `file` must not exist.
  void back_up(const fs::path& file);

 private:
  fs::path folder_;
  std::string secret_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Database>> idle_;
};

/// Checks the whole backup, and makes `folder` a leaderboard from it. Throws InputError if that has one already.
void restore(const fs::path& backup, const fs::path& folder);

/// For packed columns.
[[nodiscard]] std::string pack(const Json& value);
[[nodiscard]] Json unpack(const std::string& packed);

}  // namespace cairn::store
