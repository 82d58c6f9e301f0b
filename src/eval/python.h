// The Python that runs workers and build scripts.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "eval/announce.h"

namespace cairn::eval {

struct Python {
  fs::path program;
  std::string version;
  std::vector<fs::path> folders;  ///< All that it reads: its prefixes and import path.
  std::string import_path;        ///< The user's PYTHONPATH, made absolute.
  std::string user_base;
  std::vector<std::string> missing_packages;  ///< Of those that workers and the official build script need.
  bool has_headers = false;
};

/// The Python that Cairn is installed in. Throws InternalError if it does not run.
[[nodiscard]] Python find_python();

/// Any other, with that PYTHONPATH. Throws InternalError if it does not run.
[[nodiscard]] Python describe_python(const fs::path& program, const std::string& import_path);

/// Compiles the `npu` device for that Python's torch unless it is cached, and gives its file. Throws InternalError.
fs::path prepare_npu_device(const Python& python, const Announce& announce = {});

}  // namespace cairn::eval
