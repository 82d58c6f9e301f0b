#include <csignal>
#include <ctime>

#include "generate/models/attempt.h"
#include "generate/models/retry.h"
#include "models/scripted_server.h"
#include "sandbox/interrupt.h"

namespace cairn::generate::models {
namespace {

using Cause = Unavailable::Cause;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Retries, WhatMayPassIsTriedAgain) {
  const std::string begun = R"({"choices":[{"delta":{"content":"Lost"}}]})";
  std::vector<Answer> failures = {
      {.status = 0},
      {.body = R"({"choices":[{"mess)"},
      stream({begun}),
      stream({begun, "[DONE]"}),
      stream({begun, "{not json"}),
      stream({begun, R"({"error":{"message":"Out of memory","code":500}})"}),
      chat({R"({"content":"Lost"})"}, "insufficient_system_resource"),
      error(429, "Allocated quota exceeded, please increase your quota limit.", "insufficient_quota")};
  for (const int status : {408, 409, 429, 500, 502, 503, 529}) failures.push_back({status, "<html>Later</html>"});
  for (const Answer& failure : failures) {
    const Conversation talk({failure, saying("Hi")});
    EXPECT_EQ(talk.ask().message.text, "Hi") << failure.status << failure.body;
    EXPECT_EQ(talk.waits.size(), 1U);
  }
}

TEST(Retries, WhatCannotPassIsNot) {
  std::vector<Answer> failures = {
      error(429, "You exceeded your current quota.", "insufficient_quota"),
      {429, R"({"error":{"message":"Paused","details":{"error_code":"enforced_spend_limit_reached"}}})"},
      stream({R"({"error":{"message":"No","type":"invalid_request_error"}})"}),
      {200, "<html>Welcome</html>", {{"Content-Type", "text/html"}}},
      {200, R"({"status":"ok"})"},
      {307, "", {{"Location", "/elsewhere"}}}};
  for (const int status : {400, 401, 402, 403, 404, 422}) failures.push_back(error(status, "No"));
  for (const Answer& failure : failures) {
    const Conversation talk({failure, saying("Hi")});
    EXPECT_EQ(failure_of(*talk.model).cause(), Cause::kSettings) << failure.status << failure.body;
    EXPECT_EQ(talk.server.received().size(), 1U);
  }
}

TEST(Retries, WaitsDoubleAndEnd) {
  const Conversation talk({error(503, "Busy\x1B[2J")});
  const Unavailable failure = failure_of(*talk.model);
  EXPECT_EQ(failure.cause(), Cause::kService);
  EXPECT_EQ(failure.what(),
            talk.server.url() + "/v1/chat/completions answered 503: Busy [2J; gave up after 9 attempts");
  const std::vector<double> most = {1, 2, 4, 8, 16, 32, 60, 60};
  ASSERT_EQ(talk.waits.size(), most.size());
  for (std::size_t at = 0; at < most.size(); ++at) EXPECT_NEAR(talk.waits[at] / most[at], 0.875, 0.126);
}

TEST(Retries, TheServersWaitIsHonoured) {
  const std::time_t later = std::time(nullptr) + 100;
  std::string date(64, ' ');
  date.resize(std::strftime(date.data(), date.size(), "%a, %d %b %Y %H:%M:%S GMT", std::gmtime(&later)));
  const Conversation talk({{429, "", {{"Retry-After", "soon"}}},
                           {429, "", {{"Retry-After", "70"}}},
                           {429, "", {{"Retry-After", "1"}, {"retry-after-ms", "250"}}},
                           {503, "", {{"Retry-After", date}}},
                           saying("Hi")});
  EXPECT_EQ(talk.ask().message.text, "Hi");
  EXPECT_THAT(talk.waits, ElementsAre(::testing::Le(1), 70, 0.25, ::testing::DoubleNear(97, 3)));
}

TEST(Retries, AWaitPastTheDeadlineIsNotBegun) {
  const Conversation talk({{429, "", {{"Retry-After", "7200"}}}});
  EXPECT_THAT(failure_of(*talk.model).what(), EndsWith("answered 429; no time is left to wait 7200.0 s and try again"));
  EXPECT_THAT(talk.waits, IsEmpty());
}

TEST(Retries, ARefusedConnectionFailsWithinSeconds) {
  Conversation talk({saying("Hi")});
  talk.server.stop();
  const Unavailable failure = failure_of(*talk.model);
  EXPECT_EQ(failure.cause(), Cause::kSettings);
  EXPECT_THAT(failure.what(), HasSubstr("cannot be reached"));
  EXPECT_THAT(talk.waits, ElementsAre(::testing::Le(1), ::testing::Le(2)));
}

TEST(Retries, ASilentServerMeetsTheDeadline) {
  const Conversation talk({{.body = ": keep-alive\n\n", .stays_open = true}});
  EXPECT_THAT(failure_of(*talk.model, {.most_seconds = 0.05}).what(), EndsWith("in the time allowed"));
}

void exit_with_signal_that_interrupts(const std::function<void()>& wait) {
  sandbox::catch_interrupts();
  const std::jthread user([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::raise(SIGINT);
  });
  try {
    wait();
  } catch (const sandbox::Interrupted& interrupted) {
    std::_Exit(interrupted.signal);
  }
}

TEST(RetriesDeathTest, EveryWaitCanBeInterrupted) {
  const std::vector<std::function<void()>> waits = {
      [] { sandbox::sleep_seconds(20); }, [] { (void)Conversation({{.stays_open = true}}).ask({.most_seconds = 20}); },
      [] { (void)open_model({.command = "sleep 20"}, {})->ask({}); }};
  for (const auto& wait : waits) {
    EXPECT_EXIT(exit_with_signal_that_interrupts(wait), ::testing::ExitedWithCode(SIGINT), "");
  }
}

TEST(Limits, AnEndlessMessageIsRefused) {
  const Conversation talk({{.body = "data: {}\n\ndata: " + std::string(kMostDocumentBytes, 'x'), .stays_open = true}});
  EXPECT_THAT(failure_of(*talk.model).what(), HasSubstr("sent a message of more than 4"));
}

TEST(Limits, DeepNestingIsMalformed) {
  const Conversation talk(
      {stream({R"({"a":)" + std::string(50000, '[') + std::string(50000, ']') + "}"}), saying("Hi")});
  EXPECT_EQ(talk.ask().message.text, "Hi");
  EXPECT_THAT(talk.announced.at(0), HasSubstr("sent a malformed event"));
  EXPECT_LT(talk.announced.at(0).size(), 700U);
}

TEST(Limits, TheOutputLimitIsLoweredToWhatFits) {
  struct Case {
    std::string message;
    int next_limit;
    int later_limit;
  };
  for (const auto& [message, next_limit, later_limit] : std::vector<Case>{
           {"Invalid max_tokens value, the valid range of max_tokens is [1, 4000]", 4000, 4000},
           {"Range of max_tokens should be [1, 2000]", 2000, 2000},
           {"max_tokens is too large: 8192. This model supports at most 4096 completion tokens", 4096, 4096},
           {"max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens for m", 4096, 4096},
           {"maximum context length is 9000 tokens. You requested 11192 (3000 in the messages, 8192", 6000, 8192},
           {"'max_tokens' is too large: 8192. This model's maximum context length is 9000 tokens and your request has "
            "2000 input tokens (8192 > 9000 - 2000).",
            7000, 8192},
           {"maximum context length is 9000 tokens. However, you requested 8192 output tokens and your prompt contains "
            "at least 809 input tokens",
            4096, 8192},
           {"input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000, decrease", 1000, 8192}}) {
    const Conversation talk({error(400, message), saying("Hi")});
    (void)talk.ask();
    (void)talk.ask();
    EXPECT_EQ(talk.sent(1)["max_tokens"], next_limit) << message;
    EXPECT_EQ(talk.sent(2)["max_tokens"], later_limit) << message;
  }
}

TEST(Limits, APromptThatIsTooLongIsToldApart) {
  for (const Answer& answer :
       {error(400, "Too many tokens.", "context_length_exceeded"), error(413, "Too large"),
        error(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        error(400, "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it"),
        error(400, "Range of input length should be [1, 30720]"),
        error(400, "maximum context length is 9000 tokens. You requested 17092 (8900 in the messages, 8192"),
        error(400, "maximum context length is 9000 tokens. However, you requested some output tokens and"),
        error(429, "Request too large for m on tokens per min")}) {
    const Conversation talk({answer});
    EXPECT_EQ(failure_of(*talk.model).cause(), Cause::kPromptTooLong) << answer.body;
    EXPECT_THAT(talk.waits, IsEmpty());
  }
}

}  // namespace
}  // namespace cairn::generate::models
