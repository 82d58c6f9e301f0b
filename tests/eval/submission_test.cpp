#include "eval/submission.h"

#include "support/environment.h"

namespace cairn::eval {
namespace {

TEST(Submission, AFileSavedAfterItsDigestWasTakenIsNotBuilt) {
  const TempDir folder;
  const TempDir copy;
  write_file(folder.path() / "build.sh", "one");
  const Submission submission = read_submission(folder.path(), "out");
  write_file(folder.path() / "build.sh", "two");
  EXPECT_THAT([&] { copy_submission_file(submission, "build.sh", copy.path()); },
              testing::throws_with("build.sh changed"));
}

TEST(Submission, ItsDigestIgnoresWhatBuildsLeave) {
  const TempDir folder;
  write_file(folder.path() / "build.sh", "");
  const std::string clean = read_submission(folder.path(), "out").digest();
  for (const char* litter : {"build/a.o", "dist/b.whl", ".git/HEAD", "cann_bench.egg-info/x", "build.sh~"}) {
    write_file(folder.path() / litter, "");
  }
  EXPECT_EQ(read_submission(folder.path(), "out").digest(), clean);
  write_file(folder.path() / "csrc/build/kernel.cpp", "");
  EXPECT_NE(read_submission(folder.path(), "out").digest(), clean);
}

}  // namespace
}  // namespace cairn::eval
