#include "eval/saved_cases.h"

#include <fcntl.h>
#include <fmt/core.h>

#include "base/text.h"

namespace cairn::eval {
namespace {

constexpr int kFormatVersion = 1;

}  // namespace

SavedCases::SavedCases(const fs::path& file, bool resume) : path_(file) {
  for (const std::string& line : split(resume && fs::exists(file) ? read_file(file, 4 * kGiB) : "", '\n')) {
    try {
      const Json entry = Json::parse(line);
      if (entry.at("format_version") == kFormatVersion) earlier_[entry.at("key")] = case_from_json(entry.at("case"));
    } catch (const std::exception&) {
      continue;  // That case runs again.
    }
  }
  file_ = Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (resume ? 0 : O_TRUNC), 0666));
  if (!file_.is_open()) throw InputError(fmt::format("{}: cannot write: {}", file.string(), errno_text()));
}

std::optional<CaseResult> SavedCases::find(const std::string& key) const {
  const auto found = earlier_.find(key);
  return found != earlier_.end() ? std::optional(found->second) : std::nullopt;
}

void SavedCases::save(const std::string& key, const CaseResult& result) {
  // The line end comes first, so that a line which a crash cut short spoils no other.
  const Json entry = {{"format_version", kFormatVersion}, {"key", key}, {"case", to_json(result)}};
  if (!write_all(file_.get(), "\n" + dump_json(entry))) {
    throw InternalError(fmt::format("{}: cannot write: {}", path_.string(), errno_text()));
  }
}

void SavedCases::discard(const fs::path& file) { fs::remove(file); }

}  // namespace cairn::eval
