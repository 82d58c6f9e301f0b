#include "store/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "store/crypto.h"
#include "store/schema.h"

namespace cairn::store {
namespace {

constexpr const char* kDatabaseName = "leaderboard.sqlite";
constexpr std::size_t kConnections = 8;
constexpr std::size_t kSecretBytes = 32;

InputError unwritable(const fs::path& path) {
  return InputError(fmt::format("{}: cannot write: {}", path.string(), errno_text()));
}

void make_private_folder(const fs::path& folder) {
  std::error_code reported_by_mkdir;
  fs::create_directories((folder / "").parent_path().parent_path(), reported_by_mkdir);
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) throw unwritable(folder);
}

/// It will hold the secret, and SQLite gives its other files the same mode.
void make_private_file(const fs::path& file) {
  if (!Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)).is_open() && errno != EEXIST)
    throw unwritable(file);
}

void flush(const fs::path& path) {
  if (::fsync(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)).get()) != 0) throw unwritable(path);
}

/// `file` appears whole or not at all.
void copy_database(Database& from, const fs::path& file) {
  const fs::path whole = fs::absolute(file);
  const fs::path partial = fmt::format("{}.{}.partial", whole.string(), random_hex(4));
  if (!fs::is_directory(whole.parent_path()))
    throw InputError(file.string() + ": cannot write: there is no such folder");
  make_private_file(partial);
  try {
    from.change("VACUUM INTO ?", {partial.native()});
    flush(partial);
    fs::rename(partial, whole);
    flush(whole.parent_path());
  } catch (const std::exception& error) {
    ::unlink(partial.c_str());
    throw InputError(fmt::format("{}: cannot write: {}", file.string(), error.what()));
  }
}

}  // namespace

Store::Store(fs::path folder, IfMissing if_missing) : folder_(std::move(folder)) {
  const fs::path file = folder_ / kDatabaseName;
  if (std::error_code absent; if_missing == IfMissing::kRefuse && !fs::exists(file, absent))
    throw InputError(folder_.string() +
                     ": no leaderboard is here. Name its folder with --data, or make one with `cairn serve`.");
  make_private_folder(folder_);
  make_private_file(file);
  Database& first = *idle_.emplace_back(std::make_unique<Database>(file, Database::Access::kWrite));
  migrate(first, file);
  first.run_script("PRAGMA journal_mode = WAL");
  const auto read_secret = [&] { return first.value("SELECT value FROM secrets WHERE name = 'seed'"); };
  if (read_secret().is_null())
    first.change("INSERT OR IGNORE INTO secrets VALUES ('seed', ?)", {Blob{random_hex(kSecretBytes)}});
  secret_ = read_secret();
  while (idle_.size() < kConnections) idle_.push_back(std::make_unique<Database>(file, Database::Access::kWrite));
}

Store::Lease::Lease(Store& store) : store_(store) {
  std::unique_lock lock(store.mutex_);
  store.returned_.wait(lock, [&] { return !store.idle_.empty(); });
  database_ = std::move(store.idle_.back());
  store.idle_.pop_back();
}

Store::Lease::~Lease() {
  const std::lock_guard lock(store_.mutex_);
  store_.idle_.push_back(std::move(database_));
  store_.returned_.notify_one();
}

std::uint64_t Store::seed_for(std::string_view purpose) const { return derive_seed(secret_, purpose); }

void Store::back_up(const fs::path& file) {
  if (std::error_code absent; fs::exists(file, absent))
    throw InputError(file.string() + ": it exists. Name a new file.");
  copy_database(*lease(), file);
}

void restore(const fs::path& backup, const fs::path& folder) {
  for (const char* ending : {"", "-wal"}) {
    if (std::error_code absent; fs::exists(folder / (std::string(kDatabaseName) + ending), absent))
      throw InputError(folder.string() + ": a leaderboard is here already. Restore into a new folder.");
  }
  Database source(backup, Database::Access::kRead);
  if (read_version(source, backup) == 0) throw InputError(backup.string() + ": it is empty");
  if (const std::string found = source.value("PRAGMA integrity_check(1)"); found != "ok")
    throw InputError(fmt::format("{}: it is damaged: {}", backup.string(), trim(last_lines(found, 1))));
  make_private_folder(folder);
  copy_database(source, folder / kDatabaseName);
}

std::string pack(const Json& value) {
  const std::string text = dump_json(value);
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
               text.size()) != Z_OK)
    throw InternalError("cannot compress a result");
  packed.resize(size);
  return packed;
}

Json unpack(const std::string& packed) {
  for (std::string text(16 * packed.size() + kKiB, '\0');; text.resize(4 * text.size())) {
    uLongf size = text.size();
    const int code = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    if (code == Z_OK) return Json::parse(std::string_view(text).substr(0, size));
    if (code != Z_BUF_ERROR) throw InternalError("a stored result is damaged");
  }
}

}  // namespace cairn::store
