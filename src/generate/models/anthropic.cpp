// Anthropic's Messages API.
#include <map>

#include "base/text.h"
#include "generate/models/dialect.h"
#include "generate/models/foreign_json.h"

namespace cairn::generate::models {
namespace {

bool is_thinking(const Json& block) {
  const std::string type = text_at(block, "type");
  return type == "thinking" || type == "redacted_thinking";
}

/// The API refuses a text block that is blank.
void add_text_block(Json& blocks, const std::string& text) {
  if (!trim(text).empty()) blocks.push_back({{"type", "text"}, {"text", text}});
}

Json tool_use_block(const ToolCall& call) {
  return {{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", arguments_from(call.arguments)}};
}

/// Thinking must return unchanged and in its place. So Message::carried lists, under "blocks", the reply's thinking
/// blocks whole, and among them marks for the others: the size of each text, and the place of each call.
Json assistant_blocks(const Message& message) {
  Json blocks = Json::array();
  const Json& layout = list_at(message.carried, "blocks");
  std::uint64_t marked_bytes = 0;
  for (const Json& entry : layout) marked_bytes += count_at(entry, "text_bytes").value_or(0);
  const bool is_text_unchanged = marked_bytes == message.text.size();

  std::string text = message.text;
  auto call = message.calls.begin();
  for (const Json& entry : layout) {
    if (is_thinking(entry)) {
      blocks.push_back(entry);
    } else if (const std::optional<std::uint64_t> bytes = count_at(entry, "text_bytes")) {
      const std::size_t taken = is_text_unchanged ? *bytes : text.size();
      add_text_block(blocks, text.substr(0, taken));
      text.erase(0, taken);
    } else if (call != message.calls.end()) {
      blocks.push_back(tool_use_block(*call++));
    }
  }
  add_text_block(blocks, text);
  while (call != message.calls.end()) blocks.push_back(tool_use_block(*call++));
  return blocks;
}

Json blocks_of(const Message& message) {
  if (message.role == Message::Role::kAssistant) return assistant_blocks(message);
  Json blocks = Json::array();
  if (message.role == Message::Role::kUser) {
    add_text_block(blocks, message.text);
  } else {
    blocks.push_back({{"type", "tool_result"}, {"tool_use_id", message.call_id}});
    if (!trim(message.text).empty()) blocks.back()["content"] = message.text;
  }
  return blocks;
}

/// Neighbours of one role share a turn, as the results of parallel calls must.
Json turns_of(const std::vector<Message>& messages) {
  Json turns = Json::array();
  for (const Message& message : messages) {
    const std::string role = message.role == Message::Role::kAssistant ? "assistant" : "user";
    for (const Json& block : blocks_of(message)) {
      if (turns.empty() || text_at(turns.back(), "role") != role) turns.push_back({{"role", role}});
      turns.back()["content"].push_back(block);
    }
  }
  return turns;
}

Reply::Ending ending_of(const std::string& stop_reason) {
  if (stop_reason == "refusal") return Reply::Ending::kRefused;
  const bool is_cut_off =
      stop_reason == "max_tokens" || stop_reason == "model_context_window_exceeded" || stop_reason == "pause_turn";
  return is_cut_off ? Reply::Ending::kCutOff : Reply::Ending::kComplete;
}

class MessageReader : public ReplyReader {
 public:
  bool take_event(const Json& event) override {
    const std::string type = text_at(event, "type");
    const std::uint64_t index = count_at(event, "index").value_or(0);
    if (type == "message_start") {
      take_usage(member(event, "message"));
    } else if (type == "content_block_start") {
      blocks_[index] = member(event, "content_block");
    } else if (type == "content_block_delta") {
      take_delta(blocks_[index], member(event, "delta"));
    } else if (type == "message_delta") {
      take_usage(event);
      if (std::string reason = text_at(member(event, "delta"), "stop_reason"); !reason.empty()) {
        stop_reason_ = std::move(reason);
      }
    } else if (type == "message_stop") {
      has_finished_ = !stop_reason_.empty();
      return false;
    }
    return true;
  }

  bool take_whole(const Json& answer) override {
    take_usage(answer);
    for (const Json& block : list_at(answer, "content")) blocks_.emplace(blocks_.size(), block);
    stop_reason_ = text_at(answer, "stop_reason");
    has_finished_ = member(answer, "content").is_array();
    return has_finished_;
  }

  [[nodiscard]] std::optional<Reply> reply() const override {
    if (!has_finished_) return std::nullopt;
    Reply reply = {.ending = ending_of(stop_reason_),
                   .input_tokens = fresh_tokens_ + cache_written_tokens_ + cache_read_tokens_,
                   .output_tokens = output_tokens_};
    Json layout;
    bool has_thinking = false;
    for (const auto& [index, block] : blocks_) {
      const std::string type = text_at(block, "type");
      if (is_thinking(block)) {
        has_thinking = true;
        layout.push_back(block);
      } else if (type == "text") {
        const std::string text = text_at(block, "text");
        reply.message.text += text;
        layout.push_back({{"text_bytes", text.size()}});
      } else if (type == "tool_use") {
        const Json& input = member(block, text_at(block, "partial_json").empty() ? "input" : "partial_json");
        reply.message.calls.push_back({text_at(block, "id"), text_at(block, "name"), arguments_from(input)});
        layout.push_back("call");
      }
    }
    // Thinking that was cut off has no signature, and would be refused.
    if (has_thinking && reply.ending == Reply::Ending::kComplete) reply.message.carried["blocks"] = layout;
    return reply;
  }

 private:
  static void take_delta(Json& block, const Json& delta) {
    if (!block.is_object()) return;
    for (const char* field : {"text", "thinking", "signature", "partial_json"}) {
      if (!member(delta, field).is_string()) continue;
      if (!block[field].is_string()) block[field] = "";
      block[field].get_ref<std::string&>() += text_at(delta, field);
    }
  }

  /// Each count is a running total, so the latest stands.
  void take_usage(const Json& holder) {
    const auto take = [&](std::uint64_t& count, const char* name) {
      count = count_at(member(holder, "usage"), name).value_or(count);
    };
    take(fresh_tokens_, "input_tokens");
    take(cache_written_tokens_, "cache_creation_input_tokens");
    take(cache_read_tokens_, "cache_read_input_tokens");
    take(output_tokens_, "output_tokens");
  }

  std::map<std::uint64_t, Json> blocks_;
  std::string stop_reason_;
  bool has_finished_ = false;
  std::uint64_t fresh_tokens_ = 0;
  std::uint64_t cache_written_tokens_ = 0;
  std::uint64_t cache_read_tokens_ = 0;
  std::uint64_t output_tokens_ = 0;
};

class MessagesDialect : public Dialect {
 public:
  [[nodiscard]] std::string path(const std::string& base) const override {
    if (base.ends_with("/v1/messages")) return base;
    return base + (base.ends_with("/v1") ? "/messages" : "/v1/messages");
  }

  [[nodiscard]] http::Headers headers(const std::string& key) const override {
    http::Headers headers = {{"anthropic-version", "2023-06-01"}};
    if (!key.empty()) headers["x-api-key"] = key;
    return headers;
  }

  [[nodiscard]] Json body(const std::string& model, const Request& request) const override {
    Json body = {{"model", model}, {"max_tokens", request.most_output_tokens}, {"stream", true}};
    if (!trim(request.system).empty()) body["system"] = request.system;
    body["messages"] = turns_of(request.messages);
    for (const Tool& tool : request.tools) {
      body["tools"].push_back(
          {{"name", tool.name}, {"description", tool.description}, {"input_schema", tool.parameters}});
    }
    return body;
  }

  [[nodiscard]] std::unique_ptr<ReplyReader> reader() const override { return std::make_unique<MessageReader>(); }
};

}  // namespace

std::unique_ptr<Dialect> anthropic_dialect(const http::Url& /*url*/) { return std::make_unique<MessagesDialect>(); }

}  // namespace cairn::generate::models
