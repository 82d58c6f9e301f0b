#include "eval/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <array>
#include <clocale>
#include <memory>
#include <regex>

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

}  // namespace

void unpack_wheel(const fs::path& wheel, const fs::path& folder) {
  const Utf8Locale locale;
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  const auto refuse = [&](std::string_view cause) { return InputError(fmt::format("{}: {}", wheel.string(), cause)); };
  const auto damaged = [&] {
    const char* cause = archive_error_string(reader.get());
    return refuse(fmt::format("not a readable wheel: {}", cause != nullptr ? cause : "it is damaged"));
  };
  archive_read_support_format_zip_seekable(reader.get());
  if (archive_read_open_filename(reader.get(), wheel.c_str(), kMiB) != ARCHIVE_OK) throw damaged();

  static const std::regex kLibraryPrefix(R"(^[^/]{1,200}\.data/(purelib|platlib)/)");
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) throw damaged();
    if (++files > kMostSubmissionFiles) throw refuse(fmt::format("more than {} files", kMostSubmissionFiles));
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    const std::string name = archive_entry_pathname(entry);
    const fs::path target = (folder / std::regex_replace(name, kLibraryPrefix, "")).lexically_normal();
    if (archive_entry_filetype(entry) != AE_IFREG) throw refuse(name + " is not a regular file");
    if (!is_within(target, folder)) throw refuse(name + " lies outside the package");

    std::string content;
    std::array<char, 65536> buffer;
    for (la_ssize_t count = 0; (count = archive_read_data(reader.get(), buffer.data(), buffer.size())) != 0;) {
      if (count < 0) throw damaged();
      bytes += count;
      if (bytes > kMostSubmissionBytes) throw refuse("unpacks to more than " + format_bytes(kMostSubmissionBytes));
      content.append(buffer.data(), count);
    }
    write_file(target, content);
    if ((archive_entry_perm(entry) & S_IXUSR) != 0)
      fs::permissions(target, fs::perms::owner_exec, fs::perm_options::add);
  }
}

}  // namespace cairn::eval
