#include "server/intake.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"

namespace cairn::server {
namespace {

using eval::FileTree;

constexpr std::size_t kMostLabelCharacters = 80;

bool is_steering(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

bool is_added_by_macos(const fs::path& path) {
  const std::string name = path.filename();
  return *path.begin() == "__MACOSX" || name.starts_with("._") || name == ".DS_Store";
}

bool is_wheel(const FileTree::value_type& file) {
  return file.first.starts_with("dist/cann_bench") && file.first.ends_with(".whl");
}

bool is_submission(const FileTree& files) {
  return files.contains("build.sh") || files.contains("cann_bench") || files.contains("cann_bench.py") ||
         std::ranges::any_of(files, is_wheel);
}

/// Empty unless all lies in one folder.
std::string only_folder(const FileTree& files) {
  if (files.size() < 2) return "";
  std::string top = files.begin()->first + "/";
  const auto is_below = [&](const auto& file) { return file.first.starts_with(top); };
  return std::all_of(std::next(files.begin()), files.end(), is_below) ? top : "";
}

}  // namespace

std::string checked_label(std::string_view field, std::string_view text) {
  const std::string label(trim(text));
  const auto refusal = [&](std::string_view cause) { return InputError(fmt::format("{}: {}", field, cause)); };
  if (decode_as("UTF-8", label).bytes_read != label.size()) throw refusal("it is not UTF-8");
  std::size_t characters = 0;
  for (std::size_t at = 0; at < label.size(); ++characters) {
    const auto first = static_cast<unsigned char>(label[at++]);
    char32_t character = first & (0x7F >> std::countl_one(first));
    for (int more = std::countl_one(first) - 1; more > 0; --more) character = character << 6 | (label[at++] & 0x3F);
    if (is_steering(character))
      throw refusal(fmt::format("it has the control character U+{:04X}", static_cast<std::uint32_t>(character)));
  }
  if (characters > kMostLabelCharacters)
    throw refusal(fmt::format("it is longer than {} characters", kMostLabelCharacters));
  return label;
}

FileTree read_upload(std::string_view archive, const std::string& name, const eval::ArchiveLimits& limits,
                     bool is_for_models) {
  FileTree files = eval::read_archive(archive, name, limits);
  std::erase_if(files, [](const auto& file) { return is_added_by_macos(file.first); });
  for (std::string top; !is_submission(files) && !(top = only_folder(files)).empty();) {
    FileTree inner;
    for (auto& [path, entry] : files) {
      if (path.size() > top.size()) inner[path.substr(top.size())] = std::move(entry);
    }
    files = std::move(inner);
  }
  for (const auto& [path, entry] : files) {
    const bool is_link = entry.kind == eval::TreeEntry::Kind::kLink;
    if (is_link && *(fs::path(path).parent_path() / entry.content).lexically_normal().begin() == "..")
      throw InputError(fmt::format("{}: {} is a link that leaves the folder. Copy its target in.", name, path));
  }
  if (is_for_models ? files.empty() : !is_submission(files))
    throw InputError(name + ": not a submission. It must hold build.sh, dist/cann_bench*.whl or cann_bench/.");
  // `cairn eval` takes the newest, but dates are not kept.
  if (!files.contains("build.sh") && std::ranges::count_if(files, is_wheel) > 1)
    throw InputError(name + ": dist/ has several wheels. Leave only the one to be scored.");
  return files;
}

}  // namespace cairn::server
