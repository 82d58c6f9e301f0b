// Pieces that the emulator's tests share.
#pragma once

#include <numeric>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "support/device.h"

/// Runs the statement, and keeps its line for the test to expect a finding at.
#define AT(line, ...) ((line) = __LINE__, __VA_ARGS__)

/// Runs the kernel first, because the matcher reads the line that it records.
#define EXPECT_OUTCOME(run, matcher) \
  do {                               \
    const Outcome checked = run;     \
    EXPECT_THAT(checked, matcher);   \
  } while (false)

namespace cairn::testing {

using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;

template <class T = float>
AscendC::LocalTensor<T> ub_tensor(std::uint32_t count, std::uint32_t address = 0) {
  return {AscendC::TPosition::VECCALC, address, count};
}

template <AscendC::HardEvent kEvent>
void order(sdk::Site site = sdk::Site()) {
  AscendC::SetFlag<kEvent>(0, site);
  AscendC::WaitFlag<kEvent>(0, site);
}

/// The launch ran to its end, and its only finding is this one, between two lines.
inline ::testing::Matcher<const Outcome&> has_race(const std::string& kind, int line, int other_line,
                                                   emu::Severity severity = emu::Severity::kError) {
  using emu::Finding;
  using ::testing::Field;
  const auto note = Field("line", &emu::Note::line, static_cast<std::uint32_t>(other_line));
  const auto finding = AllOf(Field("severity", &Finding::severity, severity), Field("kind", &Finding::kind, kind),
                             Field("line", &Finding::line, static_cast<std::uint32_t>(line)),
                             Field("notes", &Finding::notes, ElementsAre(note)));
  return AllOf(Field(&Outcome::findings, ElementsAre(finding)),
               Field(&Outcome::launch, Field(&emu::LaunchEvent::completed, true)));
}

/// 0, 1, 2...
template <class T = float>
std::vector<T> counting(std::size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T());
  return values;
}

/// y = 2x, with `tiles` tiles for each block.
struct Doubling {
  AscendC::GlobalTensor<float> x;
  AscendC::GlobalTensor<float> y;
  int tiles;
  int tile;
  int buffers = 2;

  void operator()() const {
    AscendC::TPipe pipe;
    InQueue in;
    OutQueue out;
    pipe.InitBuffer(in, buffers, tile * 4L);
    pipe.InitBuffer(out, buffers, tile * 4L);
    for (int i = 0; i < tiles; ++i) {
      const std::int64_t offset = (AscendC::GetBlockIdx() * tiles + i) * tile;
      auto source = in.AllocTensor<float>();
      AscendC::DataCopy(source, x[offset], tile);
      in.EnQue(source);
      source = in.DeQue<float>();
      auto result = out.AllocTensor<float>();
      AscendC::Add(result, source, source, tile);
      out.EnQue(result);
      in.FreeTensor(source);
      result = out.DeQue<float>();
      AscendC::DataCopy(y[offset], result, tile);
      out.FreeTensor(result);
    }
  }
};

}  // namespace cairn::testing
