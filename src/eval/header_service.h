// The judge's side of toolchain/shared_header.h.
#pragma once

#include <set>
#include <thread>

#include "eval/confinement.h"
#include "toolchain/shared_header.h"

namespace cairn::eval {

/// While it lives, it precompiles the headers that a build asks for. The compiler sees no file of the submission, and
/// its product is filed under the very flags that made it, so no flags can spoil a header for those who use others.
class HeaderService {
 public:
  /// Lets `build` ask, if it has the emulator's toolkit.
  explicit HeaderService(Confinement& build);

 private:
  void serve(const std::stop_token& stop);
  void make(const toolchain::HeaderRecipe& recipe);

  Confinement compiler_;
  TempDir requests_;
  std::set<fs::path> made_;
  std::jthread thread_;
};

}  // namespace cairn::eval
