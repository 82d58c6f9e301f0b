#include "eval/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <memory>
#include <regex>

#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"

namespace cairn::eval {

namespace {

/// libarchive converts names to the thread's locale, and in the C locale refuses all but ASCII.
class Utf8Locale {
 public:
  Utf8Locale() : previous_(::uselocale(utf8_)) {}
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (utf8_ != nullptr) ::freelocale(utf8_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t utf8_ = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous_;
};

using Kind = TreeEntry::Kind;

constexpr std::size_t kMostPathBytes = 1024;
constexpr std::size_t kMostNameBytes = 200;  // A file system takes 255, and write_file adds to the name.
constexpr std::ptrdiff_t kMostDepth = 64;
constexpr std::uint64_t kHeaderBytes = 4 * kKiB;

bool leaves_the_top(const fs::path& normal) { return normal.is_absolute() || *normal.begin() == ".."; }

class Reader {
 public:
  Reader(std::string_view bytes, const fs::path& name, const ArchiveLimits& limits) : name_(name), limits_(limits) {
    if (bytes.empty()) throw damaged("it is empty");
    for (const auto support :
         {archive_read_support_format_zip_seekable, archive_read_support_format_tar, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
      support(reader_.get());
    }
    if (archive_read_open_memory(reader_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) throw damaged();
    if (archive_filter_count(reader_.get()) > 2) throw refusal("it is compressed more than once");
    if (archive_filter_code(reader_.get(), 0) == ARCHIVE_FILTER_GZIP) check_gzip(bytes);
  }

  FileTree read() {
    archive_entry* header = nullptr;
    std::uint64_t headers = 0;
    for (int status = 0; (status = archive_read_next_header(reader_.get(), &header)) != ARCHIVE_EOF;) {
      if (status < ARCHIVE_WARN || archive_entry_pathname(header) == nullptr) throw damaged();
      add(header);
      if (std::max<std::uint64_t>(++headers, tree_.size()) > limits_.entries)
        throw refusal(fmt::format("more than {} files", limits_.entries));
      count(0);
    }
    return std::move(tree_);
  }

 private:
  [[nodiscard]] InputError refusal(std::string_view cause) const {
    return InputError(fmt::format("{}: {}", name_.string(), cause));
  }

  [[nodiscard]] InputError damaged(const char* cause = nullptr) const {
    if (cause == nullptr) cause = archive_error_string(reader_.get());
    return refusal(fmt::format("not a readable {}: {}", name_.extension() == ".whl" ? "wheel" : "ZIP or tarball",
                               cause != nullptr ? cause : "it is damaged"));
  }

  /// libarchive ignores gzip's checksum, and would give other bytes for a damaged file.
  void check_gzip(std::string_view bytes) const {
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data())),
                    .avail_in = static_cast<uInt>(bytes.size())};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw InternalError("cannot start zlib");
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    std::array<Bytef, 65536> buffer;
    for (std::uint64_t stream_bytes = 0;; check_size(stream_bytes += buffer.size() - stream.avail_out)) {
      stream.next_out = buffer.data();
      stream.avail_out = buffer.size();
      const int status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        throw damaged(stream.msg != nullptr ? stream.msg : "it is cut short");
      if (status != Z_STREAM_END) continue;
      if (!bytes.substr(bytes.size() - stream.avail_in).starts_with("\x1F\x8B")) return;
      inflateReset(&stream);  // Another member follows.
    }
  }

  void count(std::uint64_t bytes) {
    bytes_ += bytes;
    check_size(archive_filter_bytes(reader_.get(), 0));
  }

  /// `stream_bytes` include what the library skips or keeps to itself, such as long headers.
  void check_size(std::uint64_t stream_bytes) const {
    if (bytes_ > limits_.bytes || stream_bytes > limits_.bytes + limits_.entries * kHeaderBytes)
      throw refusal("unpacks to more than " + format_bytes(limits_.bytes));
  }

  /// Windows writes its own separator, and names in the machine's own encoding.
  [[nodiscard]] fs::path normal_path(std::string written) const {
    if (written.size() > kMostPathBytes) throw refusal(fmt::format("a path is longer than {} bytes", kMostPathBytes));
    decode_by_guess(written);
    const fs::path path = fs::path(replace_all(written, "\\", "/")).lexically_normal();
    if (std::distance(path.begin(), path.end()) > kMostDepth)
      throw refusal(fmt::format("{} lies more than {} folders deep", written, kMostDepth));
    if (std::ranges::any_of(path, [](const fs::path& part) { return part.native().size() > kMostNameBytes; }))
      throw refusal(fmt::format("{} has a name longer than {} bytes", written, kMostNameBytes));
    if (path.empty()) return ".";
    return path.has_filename() ? path : path.parent_path();
  }

  void add(archive_entry* header) {
    const fs::path path = normal_path(archive_entry_pathname(header));
    if (leaves_the_top(path)) throw refusal(path.string() + " lies outside the package");
    if (archive_entry_is_encrypted(header) != 0) throw refusal(path.string() + " is encrypted");
    TreeEntry entry = entry_of(header, path);
    if (path == "." && entry.kind != Kind::kFolder) throw refusal("a file has no name");
    if (path == ".") return;
    // So nothing lies below a link.
    for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path())
      put(above, {.kind = Kind::kFolder});
    put(path, std::move(entry));
  }

  /// A later file replaces an earlier one, as `tar --append` means it.
  void put(const fs::path& path, TreeEntry entry) {
    const auto earlier = tree_.find(path);
    if (earlier != tree_.end() && (earlier->second.kind == Kind::kFolder) != (entry.kind == Kind::kFolder))
      throw refusal(path.string() + " is both a folder and a file or link");
    tree_[path] = std::move(entry);
  }

  TreeEntry entry_of(archive_entry* header, const fs::path& path) {
    if (const char* twin = archive_entry_hardlink(header)) {
      const auto found = tree_.find(normal_path(twin));
      if (found == tree_.end() || found->second.kind == Kind::kFolder || found->second.kind == Kind::kLink)
        throw refusal(path.string() + " is a hard link to no file of the archive");
      count(found->second.content.size());
      return found->second;
    }
    switch (archive_entry_filetype(header)) {
      case AE_IFDIR:
        return {.kind = Kind::kFolder};
      case AE_IFLNK:
        return {Kind::kLink, link_target(header, path)};
      case AE_IFREG:
        return {(archive_entry_perm(header) & S_IXUSR) != 0 ? Kind::kProgram : Kind::kFile, content()};
      default:
        throw refusal(path.string() + " is not a regular file");
    }
  }

  /// In normal form it climbs only through real folders, so no chain of links can take it out.
  std::string link_target(archive_entry* header, const fs::path& path) const {
    const char* written = archive_entry_symlink(header);
    const fs::path target = normal_path(written != nullptr ? written : "");
    if (leaves_the_top((path.parent_path() / target).lexically_normal()))
      throw refusal(path.string() + " is a link that leaves the folder. Copy its target in.");
    return target;
  }

  std::string content() {
    std::string bytes;
    std::array<char, 65536> buffer;
    for (la_ssize_t size = 0; (size = archive_read_data(reader_.get(), buffer.data(), buffer.size())) != 0;) {
      if (size < 0) throw damaged();
      count(size);
      bytes.append(buffer.data(), size);
    }
    return bytes;
  }

  const Utf8Locale locale_;
  const std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
  const fs::path& name_;
  const ArchiveLimits& limits_;
  std::uint64_t bytes_ = 0;
  FileTree tree_;
};

}  // namespace

FileTree read_archive(std::string_view bytes, const fs::path& name, const ArchiveLimits& limits) {
  return Reader(bytes, name, limits).read();
}

std::string write_archive(const FileTree& tree) {
  const Utf8Locale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status >= ARCHIVE_WARN) return;
    const char* cause = archive_error_string(writer.get());
    throw InternalError(fmt::format("cannot make an archive: {}", cause != nullptr ? cause : "no cause is known"));
  };
  const auto append = [](archive* /*writer*/, void* out, const void* piece, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(piece), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_set_format_gnutar(writer.get()));
  check(archive_write_add_filter_gzip(writer.get()));
  check(archive_write_set_filter_option(writer.get(), "gzip", "timestamp", nullptr));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [path, entry] : tree) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(), archive_entry_free);
    const bool is_link = entry.kind == Kind::kLink;
    archive_entry_set_pathname(header.get(), path.c_str());
    archive_entry_set_filetype(header.get(), is_link ? AE_IFLNK : (entry.kind == Kind::kFolder ? AE_IFDIR : AE_IFREG));
    archive_entry_set_perm(header.get(), entry.kind == Kind::kFile ? 0644 : 0755);
    archive_entry_set_size(header.get(), is_link ? 0 : static_cast<la_int64_t>(entry.content.size()));
    if (is_link) archive_entry_set_symlink(header.get(), entry.content.c_str());
    check(archive_write_header(writer.get(), header.get()));
    if (!is_link) check(archive_write_data(writer.get(), entry.content.data(), entry.content.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

TreeEntry read_entry(const fs::path& path) try {
  if (fs::is_symlink(path)) return {Kind::kLink, fs::canonical(path).lexically_relative(path.parent_path())};
  if (fs::is_directory(path)) return {.kind = Kind::kFolder};
  const bool is_program = (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return {is_program ? Kind::kProgram : Kind::kFile, read_file(path, kMostSubmissionBytes)};
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: cannot read: {}", path.string(), error.code().message()));
}

void write_tree(const FileTree& tree, const fs::path& folder) {
  fs::create_directories(folder);
  for (const auto& [name, entry] : tree) {
    const fs::path path = folder / name;
    fs::create_directories(entry.kind == Kind::kFolder ? path : path.parent_path());
    if (entry.kind == Kind::kLink) fs::create_symlink(entry.content, path);
    if (entry.kind == Kind::kFile || entry.kind == Kind::kProgram) write_file(path, entry.content);
    if (entry.kind == Kind::kProgram) fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }
}

void unpack_wheel(const fs::path& wheel, const fs::path& folder) {
  static const std::regex kLibraryPrefix(R"(^[^/]{1,200}\.data/(purelib|platlib)/)");
  FileTree installed;
  for (auto& [name, entry] : read_archive(read_file(wheel, kMostSubmissionBytes), wheel)) {
    if (entry.kind == Kind::kLink) throw InputError(fmt::format("{}: {} is not a regular file", wheel.string(), name));
    if (entry.kind != Kind::kFolder) installed[std::regex_replace(name, kLibraryPrefix, "")] = std::move(entry);
  }
  try {
    write_tree(installed, folder);
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot unpack: {}", wheel.string(), error.code().message()));
  }
}

}  // namespace cairn::eval
