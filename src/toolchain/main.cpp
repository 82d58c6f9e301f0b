#include <cstdio>

#include "toolchain/driver.h"

int main(int argc, char** argv) {
  try {
    return static_cast<int>(cairn::toolchain::run_driver({argv + 1, argv + argc}));
  } catch (const cairn::Error& error) {
    const bool is_internal = error.code() == cairn::ExitCode::kInternal;
    std::fprintf(stderr, "bisheng: %serror: %s\n", is_internal ? "internal " : "", error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bisheng: internal error: %s\n", error.what());
    return static_cast<int>(cairn::ExitCode::kInternal);
  }
}
