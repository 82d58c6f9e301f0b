// The C functions through which the host launches the kernels of an ascendc_library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn::toolchain {

struct KernelLauncher {
  std::string name;                     ///< The kernel's.
  std::string scope;                    ///< Its namespaces, as in "::outer::".
  std::vector<std::string> host_types;  ///< Of its parameters. A pointer, or a struct's address, is void*.

  [[nodiscard]] std::string header_name() const;
  [[nodiscard]] std::string header() const;
  /// One line, for the end of the kernel's file.
  [[nodiscard]] std::string definition() const;
};

/// One for each kernel that the preprocessed source defines, but for templates and overloads.
[[nodiscard]] std::vector<KernelLauncher> find_launchers(std::string_view preprocessed);

}  // namespace cairn::toolchain
