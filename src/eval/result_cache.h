// A worker's reply and its tensors on disk, found again by a key that covers all that went into them.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/files.h"
#include "base/json.h"
#include "sandbox/memory.h"

namespace cairn::eval {

inline constexpr const char* kReferenceCacheVariable = "CAIRN_REFERENCE_CACHE_GIB";

struct CachedResult {
  Json reply;
  std::unique_ptr<sandbox::SharedMemory> memory;  ///< Sealed.
};

/// Several threads and processes may share a folder. A damaged entry is a miss, and a full disk is no error.
class ResultCache {
 public:
  ResultCache(fs::path folder, std::uint64_t limit_bytes) : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  /// The references' cache, of the size that its variable gives. Throws InputError if that is no number.
  [[nodiscard]] static ResultCache of_references();

  [[nodiscard]] bool is_enabled() const { return limit_bytes_ > 0; }
  [[nodiscard]] std::optional<CachedResult> find(const std::string& key) const;

  /// First removes the entries that were used longest ago, to make room. Passes over what would take half the cache.
  void store(const std::string& key, const Json& reply, std::string_view bytes) const;

 private:
  fs::path folder_;
  std::uint64_t limit_bytes_;
};

}  // namespace cairn::eval
