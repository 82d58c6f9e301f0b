#include "eval/result_cache.h"

#include <fmt/core.h>

#include <fstream>

#include "base/digest.h"
#include "base/error.h"
#include "base/installation.h"
#include "sandbox/process.h"
#include "task/yaml_scalar.h"
#include "toolchain/object_cache.h"

namespace cairn::eval {
namespace {

constexpr int kFormatVersion = 1;
constexpr double kUsualLimitGiB = 4;

std::string checksum(const std::string& key, const Json& reply, std::string_view bytes) {
  return digest_pieces({key, dump_json(reply), digest(bytes)});
}

}  // namespace

ResultCache ResultCache::of_references() {
  const std::string setting = sandbox::environment_value(kReferenceCacheVariable);
  const std::optional<double> gib = setting.empty() ? kUsualLimitGiB : task::parse_float(setting);
  if (!gib || !(*gib >= 0 && *gib <= 1e6)) {
    throw InputError(fmt::format("${} must be a number from 0 to 1000000, not '{}'", kReferenceCacheVariable, setting));
  }
  return {cache_root() / "references", static_cast<std::uint64_t>(*gib * kGiB)};
}

std::optional<CachedResult> ResultCache::find(const std::string& key) const try {
  const fs::path entry = folder_ / key;
  const Json index = Json::parse(std::ifstream(entry / "index.json"));
  if (index.at("format_version") != kFormatVersion) return std::nullopt;
  CachedResult found{index.at("reply"), std::make_unique<sandbox::SharedMemory>(fs::file_size(entry / "tensors"))};
  const std::span<std::byte> bytes = found.memory->bytes();
  std::ifstream(entry / "tensors", std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  if (index.at("checksum") != checksum(key, found.reply, found.memory->text()) || !found.memory->seal())
    return std::nullopt;
  toolchain::touch(entry);
  return found;
} catch (const std::exception&) {
  return std::nullopt;
}

void ResultCache::store(const std::string& key, const Json& reply, std::string_view bytes) const try {
  const std::string index =
      dump_json({{"format_version", kFormatVersion}, {"reply", reply}, {"checksum", checksum(key, reply, bytes)}});
  const std::uint64_t needed_bytes = bytes.size() + index.size();
  if (needed_bytes > limit_bytes_ / 2) return;
  const FileLock lock(fs::path(folder_).concat(".lock"), FileLock::Wait::kYes);
  toolchain::trim_cache(folder_, limit_bytes_ - needed_bytes, /*spared=*/std::chrono::hours(0));
  write_file(folder_ / key / "tensors", bytes);
  write_file(folder_ / key / "index.json", index);
} catch (const std::exception&) {
  std::error_code ignored;
  fs::remove_all(folder_ / key, ignored);
}

}  // namespace cairn::eval
