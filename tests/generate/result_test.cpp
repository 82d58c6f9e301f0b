#include "generate/result.h"

#include <gmock/gmock.h>

#include <csignal>

#include "sandbox/interrupt.h"

namespace cairn::generate {
namespace {

template <class Thrown>
Failure failure_for(const Thrown& thrown) {
  try {
    throw thrown;
  } catch (const std::exception&) {
    return caught_failure(Phase::kDesign);
  }
}

TEST(CaughtFailure, KeepsWhoseFaultItIsAndLetsAnInterruptionThrough) {
  const Failure refusal = failure_for(NotSupportedError("no sort\nat line 3"));
  EXPECT_EQ(refusal.code, ExitCode::kNotSupported);
  EXPECT_EQ(refusal.reason, "no sort");
  const Failure bug = failure_for(std::out_of_range("map::at"));
  EXPECT_EQ(bug.code, ExitCode::kInternal);
  EXPECT_EQ(bug.reason, "internal error: map::at");
  EXPECT_THROW(failure_for(sandbox::Interrupted(SIGINT)), sandbox::Interrupted);
}

}  // namespace
}  // namespace cairn::generate
