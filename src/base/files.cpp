#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>

#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"

namespace cairn {
namespace {

std::string decode_wide(const fs::path& path, const char* encoding, const std::string& bytes) {
  Decoded decoded = decode_as(encoding, bytes);
  if (decoded.bytes_read != bytes.size()) {
    throw InputError(fmt::format("{}: byte {}: not valid {}", path.string(), decoded.bytes_read, encoding));
  }
  return std::move(decoded.text);
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) {
    throw InputError(fmt::format("{}: cannot read: {}", path.string(), errno_text()));
  }
  if (!S_ISREG(status.st_mode)) throw InputError(fmt::format("{}: not a regular file", path.string()));
  std::string content;
  auto known_bytes = static_cast<std::uint64_t>(status.st_size);  // Files under /proc report 0.
  while (known_bytes <= max_bytes) {
    const std::size_t filled = content.size();
    content.resize(known_bytes + 4 * kKiB);
    const ssize_t count = ::read(file.get(), content.data() + filled, content.size() - filled);
    if (count < 0) throw InputError(fmt::format("{}: cannot read: {}", path.string(), errno_text()));
    content.resize(filled + count);
    if (count == 0) return content;
    known_bytes = std::max<std::uint64_t>(known_bytes, content.size());
  }
  throw InputError(fmt::format("{}: larger than the limit of {}", path.string(), format_bytes(max_bytes)));
}

std::string read_text_file(const fs::path& path, std::uint64_t max_bytes) {
  return decode_text(path, read_file(path, max_bytes));
}

std::string decode_text(const fs::path& path, std::string text) {
  using namespace std::string_view_literals;
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
    text = decode_wide(path, "UTF-32", text);
  } else if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = decode_wide(path, "UTF-16", text);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code reported_by_open;
  fs::create_directories(path.parent_path(), reported_by_open);
  const std::string partial = fmt::format("{}.{:08x}.partial", path.string(), std::random_device()());
  const Descriptor file(::open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open() || !write_all(file.get(), content) || ::rename(partial.c_str(), path.c_str()) != 0) {
    const std::string cause = errno_text();
    ::unlink(partial.c_str());
    throw InputError(fmt::format("{}: cannot write: {}", path.string(), cause));
  }
}

void write_users_file(const fs::path& path, std::string_view content) {
  std::error_code missing;
  const fs::file_status status = fs::symlink_status(path, missing);
  if (!fs::exists(status) || fs::is_regular_file(status)) return write_file(path, content);
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.is_open() || !write_all(file.get(), content)) {
    throw InputError(fmt::format("{}: cannot write: {}", path.string(), errno_text()));
  }
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !folder.empty() && !relative.empty() && *relative.begin() != "..";
}

FileLock::FileLock(const fs::path& path, Wait wait) {
  std::error_code reported_by_open;
  fs::create_directories(path.parent_path(), reported_by_open);
  file_ = Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_.is_open()) throw InputError(fmt::format("{}: cannot write: {}", path.string(), errno_text()));
  // Any other failure means a file system without locks, where going on is the best there is.
  if (::flock(file_.get(), LOCK_EX | (wait == Wait::kYes ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK) file_.close();
}

TempDir::TempDir(const fs::path& parent) {
  std::error_code reported_by_mkdtemp;
  fs::create_directories(parent, reported_by_mkdtemp);
  std::string name = (parent / "cairn-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw InternalError(fmt::format("{}: cannot create a folder: {}", parent.string(), errno_text()));
  }
  path_ = fs::canonical(name);
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cairn
