#include "generate/agent/asker.h"

#include <gmock/gmock.h>

#include "base/digest.h"

namespace cairn::generate {
namespace {

using models::Reply;

/// Its whole reply has 1,000 tokens, of which it counts at most 100, as a model whose reasoning is not counted.
class WordyModel : public models::Model {
 public:
  Reply ask(const models::Request& request) override {
    ++questions;
    return {.ending = request.most_output_tokens < 1000 ? Reply::Ending::kCutOff : Reply::Ending::kComplete,
            .output_tokens = 100};
  }
  [[nodiscard]] std::string name() const override { return "wordy"; }

  int questions = 0;
};

class Resuming : public ::testing::Test {
 protected:
  /// As a new run does. Gives the number of questions that the model has had in all.
  int ask(std::uint64_t reply_tokens) {
    Journal journal(file_);
    OutFolder out(folder_.path() / "out", {});
    Audit audit(out, [](std::string_view /*step*/) {});
    Budget budget;
    EXPECT_TRUE(Asker(model_, reply_tokens, journal, budget, audit).ask(request_, "a test"));
    return model_.questions;
  }

  TempDir folder_;
  fs::path file_ = folder_.path() / "journal";
  WordyModel model_;
  models::Request request_{.messages = {{.text = "Write."}}};
};

TEST_F(Resuming, OnlyAReplyThatWasCutOffIsAskedForAgainAndOnlyWithMoreRoom) {
  EXPECT_EQ(ask(500), 1);
  EXPECT_EQ(ask(500), 1);
  EXPECT_EQ(ask(400), 1);
  EXPECT_EQ(ask(2000), 2);
  EXPECT_EQ(ask(4000), 2);
}

TEST_F(Resuming, AReplyThatWasSavedWithoutItsLimitIsJudgedByItsLength) {
  Journal(file_).store("reply " + digest_pieces({model_.name(), as_text(request_)}) + " 0",
                       to_json(Reply{.ending = Reply::Ending::kCutOff, .output_tokens = 500}));
  EXPECT_EQ(ask(500), 0);
  EXPECT_EQ(ask(501), 1);
}

}  // namespace
}  // namespace cairn::generate
