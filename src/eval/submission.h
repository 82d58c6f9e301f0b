// A submission as the user has it. Cairn reads it and never writes there.
#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "eval/archive.h"

namespace cairn::eval {

/// The digest of each file, by its path within a folder. The path of a folder ends with /.
using Snapshot = std::map<std::string, std::string>;

struct Submission {
  enum class Kind {
    kScript,   ///< A folder whose build.sh makes a wheel.
    kWheel,    ///< A wheel, or a folder with one in dist/ and no build.sh.
    kPackage,  ///< A folder with cann_bench/ or a ModelNew in it, or one Python file, imported as it is.
  };

  Kind kind = Kind::kScript;
  fs::path shown;              ///< The folder as the user wrote it, for messages.
  fs::path folder;             ///< Canonical. For kWheel, the wheel's.
  Snapshot files;              ///< Without what earlier builds and reports left. For kWheel, the wheel alone.
  bool is_for_models = false;  ///< Its package may have any name, and build.sh need not make a wheel.
  std::string entry;  ///< Set if the user gave one Python file: its name. `files` has it and those that it names.

  [[nodiscard]] std::string digest() const;
  /// The files themselves, and the installers beside a wheel.
  [[nodiscard]] FileTree tree() const;
};

/// `ignored` is the folder for reports, which may lie inside. Throws InputError or NotSupportedError.
[[nodiscard]] Submission read_submission(const fs::path& path, const fs::path& ignored, bool is_for_models = false);

/// Copies one file of the submission to the same place below `folder`. A shell script gets Unix line ends.
void copy_submission_file(const Submission& submission, const std::string& name, const fs::path& folder);

/// The wheel that a build left in `folder`/dist, or an empty path. It is cann_bench's, unless `any_name`.
[[nodiscard]] fs::path find_wheel(const fs::path& folder, bool any_name);

}  // namespace cairn::eval
