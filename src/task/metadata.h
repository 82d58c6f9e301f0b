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

  /// Throws InputError if the chip's own file holds published figures.
  void check_writable() const;
  /// Saves the anchors of the tasks' cases in the chip's own file, labelled as modelled, and returns its path.
  /// The file keeps what it has for other tasks that still exist.
  [[nodiscard]] fs::path write_modelled(const std::vector<Task>& tasks) const;

 private:
  struct File {
    fs::path path;
    std::string hardware;
    nlohmann::json content;
    AnchorSource source = AnchorSource::kPublished;
  };

  /// Null if the file lacks the case, or was modelled from another version of the task.
  [[nodiscard]] const nlohmann::json* entry(const File& file, const Task& task, std::int64_t case_id) const;
  [[nodiscard]] const File* own_file() const;
  [[nodiscard]] Anchor find(const Task& task, std::int64_t case_id, const std::string& field) const;

  fs::path folder_;  ///< It need not exist.
  std::string hardware_;
  std::string version_;
  std::vector<File> files_;  ///< The chip's own, then the published one that fills its gaps.
};

}  // namespace cairn::task
