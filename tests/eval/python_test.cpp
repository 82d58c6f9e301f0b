#include "eval/python.h"

#include "base/error.h"
#include "support/environment.h"

namespace cairn::eval {
namespace {

TEST(Python, AProgramThatIsNoneIsNamed) {
  EXPECT_THAT([] { (void)describe_python("/bin/true", ""); },
              ::testing::ThrowsMessage<InternalError>(::testing::StrEq("/bin/true does not answer as a Python would")));
}

}  // namespace
}  // namespace cairn::eval
