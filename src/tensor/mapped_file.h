// A file's bytes, read-only and in place.
#pragma once

#include <memory>
#include <string_view>

#include "base/files.h"

namespace cairn {

/// Copies share one mapping, which lasts as long as any of them.
class MappedFile {
 public:
  /// Throws InputError if `path` is no readable regular file.
  explicit MappedFile(const fs::path& path);

  [[nodiscard]] std::string_view bytes() const { return {mapping_.get(), size_}; }

 private:
  std::shared_ptr<char> mapping_;
  std::size_t size_ = 0;
};

}  // namespace cairn
