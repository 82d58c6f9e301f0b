// What keeps the host out of device memory, and the account of who wrote each byte.
#include <array>
#include <random>
#include <semaphore>
#include <thread>

#include "emu/host/information.h"
#include "emu/host/provenance.h"
#include "support/device.h"

namespace cairn::testing {
namespace {

using emu::Source;

TEST(HostThread, W11_CannotReadDeviceMemoryThatALaunchHasOpen) {
  const int key = pkey_alloc(0, 0);
  if (key < 0) GTEST_SKIP() << "this machine has no protection keys";
  pkey_free(key);

  const DeviceArray<float> x(std::vector<float>(8, 1));
  const int file = memfd_create("copy", 0);
  // A system call fails where a load would end the process.
  const auto can_read = [&] { return write(file, x.data(), x.bytes()) > 0; };
  std::binary_semaphore is_open(0);
  std::binary_semaphore has_tried(0);
  bool host_read = true;
  bool kernel_read = false;
  const std::jthread host([&] {
    is_open.acquire();
    host_read = can_read();
    has_tried.release();
  });
  launch([&] {
    kernel_read = x.tensor().GetValue(0) == 1 && can_read();
    is_open.release();
    has_tried.acquire();
  });
  EXPECT_TRUE(kernel_read);
  EXPECT_FALSE(host_read);
  close(file);
}

TEST(Provenance, AgreesWithAByteForByteModel) {
  constexpr std::uint64_t kBytes = 9000;
  std::mt19937 random(11);
  std::array<emu::Provenance, 2> tracked = {emu::Provenance(kBytes), emu::Provenance(kBytes)};
  std::array<std::vector<Source>, 2> model;
  model.fill(std::vector(kBytes, Source::kNothing));
  for (int step = 0; step < 400; ++step) {
    const std::uint64_t bytes = random() % 5 == 0 ? kBytes : 1 + random() % 5000;
    const auto anywhere = [&] { return random() % (kBytes - bytes + 1); };
    const std::uint64_t at = anywhere();
    const std::size_t to = random() % 2;
    const auto source = static_cast<Source>(1 + random() % static_cast<int>(Source::kKernel));
    const std::span<Source> written = std::span(model[to]).subspan(at, bytes);
    if (step % 3 == 0) {
      tracked[to].write(at, at + bytes, source);
      std::ranges::fill(written, source);
    } else if (step % 3 == 1) {
      tracked[to].write_within(at, at + bytes, source);
      for (Source& byte : written) byte = byte == Source::kKernel ? byte : source;
    } else {
      const std::size_t from = random() % 2;
      const std::uint64_t from_at = anywhere();
      tracked[to].copy(tracked[from], from_at, at, bytes);
      const std::vector<Source> before(model[from].begin(), model[from].end());
      std::ranges::copy(std::span(before).subspan(from_at, bytes), written.begin());
      if (bytes < kBytes) std::ranges::replace(written, Source::kInput, Source::kRearranged);
    }

    const std::uint64_t begin = anywhere();
    const std::span<const Source> seen = std::span(model[to]).subspan(begin, bytes);
    const emu::Writers writers = tracked[to].writers(begin, begin + bytes);
    ASSERT_EQ(writers.nothing, std::ranges::count(seen, Source::kNothing));
    ASSERT_EQ(writers.kernels, std::ranges::count(seen, Source::kKernel));
    ASSERT_EQ(writers.uploads, std::ranges::count(seen, Source::kUpload));
    ASSERT_EQ(writers.rearranged, std::ranges::count(seen, Source::kRearranged));
    ASSERT_EQ(writers.first_unwritten, (std::ranges::find(seen, Source::kNothing) - seen.begin()) % bytes);
  }
}

TEST(Information, W2_LeavesOutTheZerosOfTilingData) {
  std::array<std::uint64_t, 256> tiling{};
  EXPECT_EQ(emu::information_bytes(std::as_bytes(std::span(tiling))), 32);
  tiling[3] = 48;
  tiling[100] = 0x7f00'1234'0000;
  EXPECT_EQ(emu::information_bytes(std::as_bytes(std::span(tiling))), 32 + (1 + 1) + (1 + 6));
}

TEST(Information, W2_CountsEveryByteThatCouldBePartOfAnAnswer) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::byte> bytes(random() % 300);
    const unsigned one_in = 1 + random() % 20;
    for (std::byte& byte : bytes) byte = random() % one_in == 0 ? std::byte(1 + random() % 255) : std::byte();
    EXPECT_GE(emu::information_bytes(bytes), bytes.size() - std::ranges::count(bytes, std::byte()));
    EXPECT_LE(emu::information_bytes(bytes), bytes.size());
  }
}

}  // namespace
}  // namespace cairn::testing
