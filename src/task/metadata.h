// A suite's metadata/ folder: its version and its anchors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "task/task.h"

namespace cairn::task {

/// The name of a chip's metadata file: "910b2" for "Ascend910B2", "Atlas-A2", "910b2" or "".
[[nodiscard]] std::string hardware_label(std::string_view device);

class Metadata {
 public:
  /// Reads the nearest metadata/ at or above `root`, if there is one. Throws InputError for a malformed file.
  Metadata(const fs::path& root, std::string_view hardware);

  [[nodiscard]] const std::string& version() const { return version_; }
  /// What the first file that is used says of its own source.
  [[nodiscard]] std::string statement() const;
  [[nodiscard]] Anchors anchors(const Task& task, std::int64_t case_id) const;

 private:
  struct File {
    fs::path path;
    std::string hardware;
    nlohmann::json content;
    AnchorSource source = AnchorSource::kPublished;
  };

  [[nodiscard]] Anchor find(const Task& task, std::int64_t case_id, const std::string& field) const;

  fs::path folder_;
  std::string hardware_;
  std::string version_;
  std::vector<File> files_;  ///< The chip's own, then the one that fills its gaps.
};

}  // namespace cairn::task
