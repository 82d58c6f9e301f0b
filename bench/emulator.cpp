// What the checker and the timing model cost, and how the emulator scales. All figures are ratios within this run.
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

namespace {

using namespace AscendC;
using Tensor = GlobalTensor<float>;

constexpr int kBlocks = 48;
constexpr int kRounds = 7;

/// y = f(x) on this block's share of `count` elements.
using Kernel = std::function<void(const Tensor& x, const Tensor& y, std::int64_t count)>;

/// A pipeline of queues, in which `load`, `compute` and `store` get each tile's number.
void pipeline(std::int64_t count, int tile, const auto& load, const auto& compute, const auto& store) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 2, tile * 4L);
  pipe.InitBuffer(out, 2, tile * 4L);
  const std::int64_t tiles = count / tile / kBlocks;
  for (std::int64_t i = GetBlockIdx() * tiles; i < (GetBlockIdx() + 1) * tiles; ++i) {
    auto source = in.AllocTensor<float>();
    load(source, i);
    in.EnQue(source);
    source = in.DeQue<float>();
    auto result = out.AllocTensor<float>();
    compute(result, source);
    out.EnQue(result);
    in.FreeTensor(source);
    result = out.DeQue<float>();
    store(result, i);
    out.FreeTensor(result);
  }
}

/// exp(-x) + 1, squared, on `lanes` of each tile of `tile` elements. The lanes beyond the tile are undefined padding.
Kernel arithmetic(int tile, int lanes) {
  return [=](const Tensor& x, const Tensor& y, std::int64_t count) {
    const DataCopyExtParams row(1, tile * 4, 0, 0, 0);
    pipeline(
        count, lanes, [&](const auto& to, std::int64_t i) { DataCopyPad(to, x[i * tile], row, {}); },
        [&](const auto& result, const auto& source) {
          Muls(result, source, -1.0F, lanes);
          Exp(result, result, lanes);
          Adds(result, result, 1.0F, lanes);
          Mul(result, result, result, lanes);
        },
        [&](const auto& from, std::int64_t i) { DataCopyPad(y[i * tile], from, row); });
  };
}

Kernel copy(int tile) {
  return [=](const Tensor& x, const Tensor& y, std::int64_t count) {
    pipeline(
        count, tile, [&](const auto& to, std::int64_t i) { DataCopy(to, x[i * tile], tile); },
        [&](const auto& result, const auto& source) { Adds(result, source, 1.0F, tile); },
        [&](const auto& from, std::int64_t i) { DataCopy(y[i * tile], from, tile); });
  };
}

/// Tiles of 64 x 64 in a matrix 4096 wide.
void strided(const Tensor& x, const Tensor& y, std::int64_t count) {
  const auto corner = [](std::int64_t i) { return i / 64 * 64 * 4096 + i % 64 * 64; };
  pipeline(
      count, 4096, [&](const auto& to, std::int64_t i) { DataCopy(to, x[corner(i)], {64, 8, 504, 0}); },
      [&](const auto& result, const auto& source) { Exp(result, source, 4096); },
      [&](const auto& from, std::int64_t i) { DataCopy(y[corner(i)], from, {64, 8, 0, 504}); });
}

void scalars_in_ub(const Tensor& x, const Tensor& y, std::int64_t count) {
  pipeline(
      count, 1024, [&](const auto& to, std::int64_t i) { DataCopy(to, x[i * 1024], 1024); },
      [&](const auto& result, const auto& source) {
        for (int i = 0; i < 1024; ++i) result.SetValue(i, source.GetValue(i) + 1);
      },
      [&](const auto& from, std::int64_t i) { DataCopy(y[i * 1024], from, 1024); });
}

void scalars_in_gm(const Tensor& x, const Tensor& y, std::int64_t count) {
  const std::int64_t share = count / kBlocks;
  for (std::int64_t i = GetBlockIdx() * share; i < (GetBlockIdx() + 1) * share; ++i) y.SetValue(i, x.GetValue(i) + 1);
}

double status_mib(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kib = 0; word == key && status >> kib) return kib / 1024;
  }
  return 0;
}

struct Cost {
  double seconds = 1e9;
  double busy_cores = 0;  ///< In the fastest launch: its CPU time over its duration.
  double extra_mib = 0;   ///< The peak of resident memory in the launch, less what there was before.
};

/// A launch on new tensors, whose pages are already mapped.
void measure(const Kernel& kernel, std::int64_t count, bool is_bare, int threads, Cost& cost) {
  setenv("CAIRN_BARE", is_bare ? "1" : "0", 1);
  setenv("CAIRN_THREADS", std::to_string(threads).c_str(), 1);
  void* pointers[2] = {};
  Tensor tensors[2];
  for (const int i : {0, 1}) {
    if (aclrtMalloc(&pointers[i], count * 4, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) std::abort();
    tensors[i].SetGlobalBuffer(static_cast<float*>(pointers[i]));
  }
  aclrtMemset(pointers[0], count * 4, 0x3C, count * 4);
  const auto launch = [](const std::function<void()>& block) {
    const CairnLaunch call{"bench",
                           __FILE__,
                           __LINE__,
                           kBlocks,
                           0,
                           nullptr,
                           [](const void* run) { (*static_cast<const std::function<void()>*>(run))(); },
                           &block};
    cairnLaunch(&call);
    if (aclrtSynchronizeDevice() != ACL_SUCCESS) std::abort();
  };
  launch([] {});

  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  const double before_mib = status_mib("VmRSS:");
  const std::clock_t cpu_start = std::clock();
  const auto start = std::chrono::steady_clock::now();
  launch([&] { kernel(tensors[0], tensors[1], count); });
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (seconds < cost.seconds) {
    cost.seconds = seconds;
    cost.busy_cores = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / seconds;
  }
  cost.extra_mib = status_mib("VmHWM:") - before_mib;
  for (void* pointer : pointers) aclrtFree(pointer);
}

struct Workload {
  std::string name;
  Kernel kernel;
  std::int64_t count;
};

void report(const Workload& load) {
  Cost bare;
  Cost checked;
  Cost on_two;
  Cost larger;
  for (int round = 0; round < kRounds; ++round) {
    measure(load.kernel, load.count, true, 1, bare);
    measure(load.kernel, load.count, false, 1, checked);
    if (round % 3 != 0) continue;
    measure(load.kernel, load.count * 10, false, 1, larger);
    measure(load.kernel, load.count * 10, false, 2, on_two);
  }
  const double tensor_mib = static_cast<double>(load.count) * 10 * 8 / (1 << 20);
  fmt::print("{:<28}{:>9.1f}{:>14.2f}{:>11.2f}{:>12.2f}{:>14.2f}{:>9.1f} of {:.0f}\n", load.name, bare.seconds * 1e3,
             checked.seconds / bare.seconds, larger.seconds / on_two.seconds, on_two.busy_cores,
             larger.seconds / checked.seconds, larger.extra_mib, tensor_mib);
  std::fflush(stdout);
}

}  // namespace

/// An argument selects the workloads whose names contain it.
int main(int argc, char** argv) try {
  constexpr std::int64_t kLarge = kBlocks * (std::int64_t{1} << 18);
  const std::vector<Workload> loads = {
      {"4 operations, 32 KiB tiles", arithmetic(8192, 8192), kLarge},
      {"1 operation, 32 KiB tiles", copy(8192), kLarge},
      {"4 operations, 2 KiB tiles", arithmetic(512, 512), kLarge},
      {"4 operations, 256 B tiles", arithmetic(64, 64), kLarge / 8},
      {"padded rows of 1000", arithmetic(1000, 1024), kLarge},
      {"strided rows of 256 B", strided, kLarge},
      {"scalar loop in UB", scalars_in_ub, kLarge / 32},
      {"scalar loop in GM", scalars_in_gm, kLarge / 32},
  };
  fmt::print("Measured on this host; the best of several runs. Targets: at most 2, at least 1.7, at most 11.\n");
  fmt::print("{:<28}{:>9}{:>14}{:>11}{:>12}{:>14}  {}\n", "Kernel", "Bare, ms", "Checked/bare", "2 threads",
             "Cores busy", "10x elements", "MiB beyond the tensors");
  for (const Workload& load : loads) {
    if (argc < 2 || load.name.find(argv[1]) != std::string::npos) report(load);
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
