#include "eval/doctor.h"

#include <fmt/core.h>

#include <functional>

#include "base/host_memory.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "base/text.h"
#include "eval/confinement.h"
#include "eval/program.h"
#include "eval/silicon/survey.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

/// The command's first line. Throws if it fails.
std::string output_of(const sandbox::Command& command) {
  const sandbox::Completion done = sandbox::run(command, sandbox::seconds_from_now(300));
  if (!done.status.succeeded()) throw InternalError(last_lines(done.output, 3));
  return std::string(first_line(done.output));
}

std::string try_kernel() {
  const TempDir scratch;
  const fs::path program = scratch.path() / "add";
  (void)output_of({.arguments = {toolchain::bisheng_path(), installation_root() / "examples/add.asc", "-o", program}});
  (void)output_of({.arguments = {program}});
  return "a kernel compiles and runs";
}

std::string try_python_packages() {
  const Python python = find_python();
  if (!python.missing_packages.empty()) throw InternalError("missing: " + join(python.missing_packages, ", "));
  return fmt::format("{} at {}", python.version, python.program.string());
}

std::string try_python_headers() {
  if (!find_python().has_headers) throw InternalError("Python.h is missing");
  return "found";
}

std::string try_npu_device() {
  const Python python = find_python();
  prepare_npu_device(python);
  const TempDir scratch;
  const Confinement confinement = with_toolkit(
      confine_python(python, sandbox::choose_mechanism("auto"), scratch.path()), "", scratch.path() / "objects");
  const char* script = "import torch; torch.ones(4).npu().cpu(); print('PyTorch', torch.__version__)";
  return output_of(confinement.command({python.program, "-W", "ignore", "-c", script}, scratch.path()));
}

std::string try_sandbox() {
  const sandbox::Mechanism mechanism = sandbox::choose_mechanism("auto");
  if (mechanism == sandbox::Mechanism::kNone) throw InternalError("none: submissions run with all your rights");
  return std::string(sandbox::mechanism_name(mechanism));
}

/// Having no such device is no fault. One that is there must open, and its profiler must work.
std::string try_real_device(const silicon::Target& target) {
  if (silicon::device_nodes(target).empty()) return "no such device here";
  const std::vector<FileLock> reservation = silicon::reserve_devices(target, {0}, {});
  const silicon::DeviceFacts facts =
      silicon::survey_devices(target, {0}, find_python(), sandbox::choose_mechanism("auto")).facts;
  return fmt::format("{}, {}, {}", facts.name, format_bytes(facts.memory_bytes), facts.software);
}

std::string try_cache() {
  const TempDir trial(cache_root());
  return cache_root();
}

std::string try_memory() {
  const std::uint64_t bytes = available_memory_bytes();
  std::string found = fmt::format("{} available, {} threads", format_bytes(bytes), thread_count());
  if (bytes < 4 * kGiB) throw InternalError(found);
  return found;
}

}  // namespace

std::vector<Checkup> examine_machine() {
  std::vector<Checkup> checkups;
  const auto check = [&](Checkup checkup, const std::function<std::string()>& trial) {
    try {
      checkup.detail = trial();
      checkup.works = true;
    } catch (const std::runtime_error& error) {
      checkup.detail = first_line(error.what());
    }
    checkups.push_back(std::move(checkup));
  };
  const auto version_of = [](const std::string& program) { return output_of({.arguments = {program, "--version"}}); };

  check({.subject = "cache", .remedy = "set CAIRN_CACHE to a folder that you can write"}, try_cache);
  check({.subject = "clang", .remedy = "apt-get install clang-19 lld-19, or set CAIRN_CLANG to clang++ 17 or later"},
        [&] { return version_of(toolchain::find_clang()); });
  check({.subject = "emulator", .remedy = "mend clang if it failed above; otherwise install Cairn again"}, try_kernel);
  for (const std::string tool : {"cmake", "make", "g++"}) {
    check({.subject = tool, .remedy = fmt::format("apt-get install {}; build scripts need it", tool)},
          [&] { return version_of(tool); });
  }
  check({.subject = "python", .remedy = "pip install them into the Python that has Cairn"}, try_python_packages);
  check({.subject = "python headers", .remedy = "apt-get install python3-dev"}, try_python_headers);
  check({.subject = "npu device", .remedy = "install PyTorch 2.7 or later into the Python that has Cairn"},
        try_npu_device);
  check({.subject = "sandbox",
         .is_required = false,
         .remedy = "apt-get install bubblewrap and allow user namespaces, or use Linux 5.19 or later with Landlock"},
        try_sandbox);
  for (const auto& [name, remedy] :
       {std::pair("npu", "source the toolkit's set_env.sh, and install torch_npu into the Python that has Cairn"),
        std::pair("cuda", "install a CUDA build of PyTorch, and Triton, into the Python that has Cairn")}) {
    check({.subject = fmt::format("target {}", name), .is_required = false, .remedy = remedy},
          [target = silicon::find_target(name)] { return try_real_device(*target); });
  }
  check({.subject = "memory", .is_required = false, .remedy = "the largest cases need 4 GiB; use --size small"},
        try_memory);
  return checkups;
}

}  // namespace cairn::eval
