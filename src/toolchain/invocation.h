// The vendor compiler's command line, sorted into what clang needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace cairn::toolchain {

enum class Language { kAscendC, kCpp, kC };

/// Whose code an Ascend C file is compiled as.
enum class Build { kVector, kCube, kHost };

struct Source {
  fs::path path;
  Language language;
  std::size_t link_position;  ///< Its place in link_arguments, which its object takes.
};

struct Invocation {
  enum class Goal {
    kLink,
    kCompile,  ///< -c
    kArchive,  ///< -lib
    kOther,    ///< -E, -S, -M, -fsyntax-only: one uncached run of clang
  };

  Goal goal = Goal::kLink;
  std::vector<Source> sources;
  fs::path output;
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_arguments;  ///< Flags, objects and libraries, in their order.
  std::vector<fs::path> link_inputs;        ///< The files among them.
  std::vector<fs::path> include_folders;
  bool auto_sync_off = false;       ///< --cce-auto-sync=off
  std::optional<Build> only_build;  ///< --cce-aicore-arch=dav-c220-cube, or -vec
  bool links_across_files = false;  ///< -dc
  fs::path launchers_folder;  ///< --cairn-launchers, which ascendc_library gives: where the aclrtlaunch headers go.
  bool wants_dependency_file = false;
  fs::path dependency_file;
  std::string dependency_target;
};

/// The files that the link may read: its inputs, those within -Wl, options, and the libraries that -l finds by -L.
[[nodiscard]] std::vector<fs::path> linked_files(const Invocation& invocation);

/// Replaces each @FILE by the words in that file.
[[nodiscard]] std::vector<std::string> expand_response_files(const std::vector<std::string>& arguments);

/// Splits at blanks, honouring quotes and backslashes as compilers do.
[[nodiscard]] std::vector<std::string> split_words(std::string_view text);

/// Drops the options that only steer the vendor's code generator.
/// Throws NotSupportedError for another chip's architecture, and InputError for an option without its value.
[[nodiscard]] Invocation parse_invocation(const std::vector<std::string>& arguments);

}  // namespace cairn::toolchain
