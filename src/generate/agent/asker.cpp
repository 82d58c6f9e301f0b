#include "generate/agent/asker.h"

#include <fmt/core.h>

#include "base/digest.h"

namespace cairn::generate {
namespace {

constexpr std::uint64_t kLeastReplyTokens = 256;
/// Beside a saved reply's own fields. Where a journal lacks it, the reply's length stands in.
constexpr const char* kLimitField = "most_output_tokens";

/// A reply that was cut off is asked for again once there is room for a longer one.
std::optional<models::Reply> saved_reply(const Json* saved, std::uint64_t most_output_tokens) try {
  if (saved == nullptr) return std::nullopt;
  models::Reply reply = models::reply_from_json(*saved);
  const std::uint64_t old_limit = saved->value(kLimitField, reply.output_tokens);
  if (reply.ending == models::Reply::Ending::kCutOff && old_limit < most_output_tokens) return std::nullopt;
  return reply;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

std::optional<models::Reply> Asker::ask(models::Request request, std::string_view purpose) {
  const std::string text = as_text(request);
  const std::uint64_t prompt_tokens = models::estimate_tokens(text);
  budget_.lacks_tokens |= budget_.tokens_left() < prompt_tokens + std::min(kLeastReplyTokens, reply_tokens_);
  if (!budget_.spent().empty()) return std::nullopt;
  request.most_output_tokens = std::min(reply_tokens_, budget_.tokens_left() - prompt_tokens);
  request.most_seconds = std::min(request.most_seconds, budget_.seconds_left());

  const std::string question = digest_pieces({model_.name(), text});
  const std::string key = fmt::format("reply {} {}", question, times_asked_[question]++);
  const std::string files = audit_.attach("request", {{"prompt.md", text}});
  std::optional<models::Reply> reply = saved_reply(journal_.find(key), request.most_output_tokens);
  const bool is_resumed = reply.has_value();
  if (!is_resumed) {
    audit_.announce("request", fmt::format("Asking {} for {}", model_.name(), purpose),
                    {{"purpose", purpose}, {"files", files}});
    try {
      reply = model_.ask(request);
    } catch (const models::Unavailable&) {
      if (budget_.seconds_left() <= 1) return budget_.limits.seconds = 0, std::nullopt;
      throw;
    }
    Json saved = to_json(*reply);
    saved[kLimitField] = request.most_output_tokens;
    journal_.store(key, saved);
  }
  ++budget_.requests;
  budget_.resumed_requests += is_resumed ? 1 : 0;
  budget_.input_tokens += reply->input_tokens;
  budget_.output_tokens += reply->output_tokens;
  budget_.are_tokens_estimated |= reply->are_tokens_estimated;
  audit_.add_to(files, {{"reply.md", reply->message.text}});
  audit_.record("reply",
                fmt::format("{} tokens in and {} out{}", reply->input_tokens, reply->output_tokens,
                            is_resumed ? ", from the journal" : ""),
                {{"input_tokens", reply->input_tokens},
                 {"output_tokens", reply->output_tokens},
                 {"resumed", is_resumed},
                 {"files", files}});
  return reply;
}

}  // namespace cairn::generate
