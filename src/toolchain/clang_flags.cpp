#include "toolchain/clang_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "toolchain/toolkit.h"

namespace cairn::toolchain {
namespace {

/// What the instrumentation needs of the IR: lines, the truncation check, and one operation for each of the source's,
/// whatever the host's vector unit is.
Words instrumentation_flags(const Words& user_flags) {
  Words flags = {"-fno-vectorize",
                 "-fno-slp-vectorize",
                 "-fno-unroll-loops",
                 "-mllvm",
                 "-disable-loop-idiom-all",
                 "-fno-lto",
                 "-fsanitize=implicit-integer-truncation",
                 "-fsanitize-recover=implicit-integer-truncation",
                 "-fno-sanitize-trap=implicit-integer-truncation",
                 fmt::format("-fdebug-compilation-dir={}", kCurrentFolderMark)};
  if (!asks_for_debug_information(user_flags)) flags.emplace_back("-gline-tables-only");
  return flags;
}

}  // namespace

bool asks_for_debug_information(const Words& flags) {
  bool asks = false;
  for (const std::string& flag : flags) {
    asks |= flag == "-g" ||
            starts_with_any(flag, {"-g1", "-g2", "-g3", "-ggdb", "-glldb", "-gdwarf", "-gline-tables", "-gmlt"});
    if (flag == "-g0" || flag == "-ggdb0") asks = false;
  }
  return asks;
}

Words clang_flags(const Source& source, const Invocation& invocation, const SourceScan& scan) {
  Words flags = invocation.compile_flags;
  const auto has = [&](std::string_view prefix) {
    return std::ranges::any_of(flags, [&](const std::string& flag) { return flag.starts_with(prefix); });
  };
  const bool is_kernel = source.language == Language::kAscendC;
  if (source.language != Language::kC && !has("-std=")) flags.emplace_back("-std=c++17");
  if (scan.uses_torch && !has("-std=c++2") && !has("-std=gnu++2")) flags.emplace_back("-std=gnu++20");
  // Binding code is never timed, and optimising it would take most of the build.
  if (scan.uses_torch && !is_kernel) flags.emplace_back("-O0");
  if (is_kernel) {
    // The instrumentation tells Cairn's headers from the user's by their real names in the line tables.
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-fdebug-prefix-map="); });
    for (std::string& flag : flags) {
      if (flag.starts_with("-ffile-prefix-map=")) flag.replace(0, std::string_view("-ffile").size(), "-fmacro");
    }
    flags = flags + Words{has("-O0") ? "-O0" : "-O2",
                          "-fno-strict-aliasing",
                          "-fwrapv",
                          "-ffp-contract=off",
                          "-fno-fast-math",
                          "-Wno-unknown-pragmas",
                          "-Wno-unknown-attributes",
                          "-Wno-missing-template-arg-list-after-template-kw"};
    // In unoptimised code, clang 19's quick instruction selector garbles a bfloat16 passed from one call to the next.
    flags = flags + Words{"-mllvm", "-fast-isel=false"};
    if (scan.words.contains("__ubuf__"))
      flags.emplace_back("-fno-delete-null-pointer-checks");  // UB starts at address 0.
    if (invocation.auto_sync_off) flags.emplace_back("-DCAIRN_AUTO_SYNC_OFF=true");
    if (invocation.goal != Invocation::Goal::kOther) flags = flags + instrumentation_flags(invocation.compile_flags);
  }
  return flags + Words{"-fPIC", "-isystem" + (toolkit_folder() / "include").string()};
}

Words compiler_identity() {
  const fs::path binary = fs::canonical(find_clang());
  return {binary, std::to_string(fs::last_write_time(binary).time_since_epoch().count()), digest_file("/proc/self/exe"),
          sandbox::environment_value("CPATH"), sandbox::environment_value("CPLUS_INCLUDE_PATH")};
}

}  // namespace cairn::toolchain
