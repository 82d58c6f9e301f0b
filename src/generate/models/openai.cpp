// OpenAI's chat completions, as OpenAI, DeepSeek, Qwen, vLLM, llama.cpp and Ollama serve them.
#include <array>
#include <utility>

#include "generate/models/dialect.h"
#include "generate/models/foreign_json.h"

namespace cairn::generate::models {
namespace {

/// The first is DeepSeek's, Qwen's and llama.cpp's name; the second is vLLM's and Ollama's.
constexpr std::array<const char*, 2> kReasoningFields = {"reasoning_content", "reasoning"};

struct CallPiece {
  std::optional<std::uint64_t> index;
  std::string id;
  std::string name;
  std::string arguments;
};

CallPiece call_piece(const Json& delta) {
  const Json& function = member(delta, "function");
  const Json& arguments = member(function, "arguments");
  const bool is_text = arguments.is_string() || arguments.is_null();
  return {count_at(delta, "index"), text_at(delta, "id"), text_at(function, "name"),
          is_text ? text_at(function, "arguments") : dump_json(arguments)};
}

/// Servers leave out indices or ids, give every call index 0, or repeat the name in each piece.
bool continues(const CallPiece& call, const CallPiece& piece) {
  if (piece.index && call.index && piece.index != call.index) return false;
  const bool have_ids = !piece.id.empty() && !call.id.empty();
  if (have_ids && piece.id != call.id) return piece.name.empty() && piece.index.has_value();
  if (piece.name.empty() || call.name.empty()) return true;
  return piece.name == call.name && (piece.arguments.empty() || parse_object(call.arguments).is_null());
}

class ChatReader : public ReplyReader {
 public:
  bool take_event(const Json& event) override {
    take_usage(event);
    for (const Json& choice : list_at(event, "choices")) {
      const Json& delta = member(choice, "delta");
      take_texts(delta);
      for (const Json& call : list_at(delta, "tool_calls")) take_piece(call_piece(call));
      if (std::string reason = text_at(choice, "finish_reason"); !reason.empty()) finish_reason_ = std::move(reason);
    }
    return true;  // The counts follow the finish.
  }

  bool take_whole(const Json& answer) override {
    const Json& choices = list_at(answer, "choices");
    if (choices.empty() || !member(choices.front(), "message").is_object()) return false;
    const Json& message = member(choices.front(), "message");
    take_usage(answer);
    take_texts(message);
    for (const Json& call : list_at(message, "tool_calls")) calls_.push_back(call_piece(call));
    finish_reason_ = text_at(choices.front(), "finish_reason");
    if (finish_reason_.empty()) finish_reason_ = "stop";
    return true;
  }

  [[nodiscard]] std::optional<Reply> reply() const override {
    for (const char* broken_off : {"", "error", "abort", "aborted", "insufficient_system_resource"}) {
      if (finish_reason_ == broken_off) return std::nullopt;
    }
    Reply reply = reply_;
    if (finish_reason_ == "length" || finish_reason_ == "model_length") reply.ending = Reply::Ending::kCutOff;
    if (finish_reason_ == "content_filter" || !refusal_.empty()) reply.ending = Reply::Ending::kRefused;
    reply.message.text += refusal_;
    for (const CallPiece& call : calls_) {
      reply.message.calls.push_back({call.id, call.name, arguments_from(call.arguments)});
    }
    return reply;
  }

 private:
  void take_usage(const Json& event) {
    const Json& usage = member(event, "usage");
    reply_.input_tokens = count_at(usage, "prompt_tokens").value_or(reply_.input_tokens);
    reply_.output_tokens = count_at(usage, "completion_tokens").value_or(reply_.output_tokens);
  }

  void take_texts(const Json& delta) {
    reply_.message.text += text_at(delta, "content");
    for (const Json& part : list_at(delta, "content")) reply_.message.text += text_at(part, "text");
    refusal_ += text_at(delta, "refusal");
    for (const char* field : kReasoningFields) {
      if (!member(delta, field).is_string()) continue;
      Json& reasoning = reply_.message.carried[field];
      if (reasoning.is_null()) reasoning = "";  // DeepSeek wants even an empty one back.
      reasoning.get_ref<std::string&>() += text_at(delta, field);
    }
  }

  /// The latest call with the piece's index or, lacking that, its id; the very latest if it has neither.
  CallPiece* latest_like(const CallPiece& piece) {
    for (auto call = calls_.rbegin(); call != calls_.rend(); ++call) {
      if (piece.index ? call->index == piece.index : piece.id.empty() || call->id == piece.id) return &*call;
    }
    return nullptr;
  }

  void take_piece(const CallPiece& piece) {
    CallPiece* call = latest_like(piece);
    if (call != nullptr && continues(*call, piece)) {
      if (call->id.empty()) call->id = piece.id;
      if (call->name.empty()) call->name = piece.name;
      call->arguments += piece.arguments;
    } else if (!piece.id.empty() || !piece.name.empty() || !piece.arguments.empty()) {
      calls_.push_back(piece);
    }
  }

  Reply reply_;
  std::vector<CallPiece> calls_;
  std::string refusal_;
  std::string finish_reason_;
};

class ChatDialect : public Dialect {
 public:
  /// OpenAI's newer models refuse max_tokens, while other servers may ignore its successor without a word.
  explicit ChatDialect(const http::Url& url) : has_newer_limit_field_(url.host == "api.openai.com") {}

  [[nodiscard]] std::string path(const std::string& base) const override {
    if (base.ends_with("/chat/completions")) return base;
    return (base.empty() ? "/v1" : base) + "/chat/completions";
  }

  [[nodiscard]] http::Headers headers(const std::string& key) const override {
    if (key.empty()) return {};
    return {{"authorization", "Bearer " + key}};
  }

  [[nodiscard]] Json body(const std::string& model, const Request& request) const override {
    Json body = {{"model", model}, {"messages", Json::array()}, {"stream", true}};
    body[has_newer_limit_field_ ? "max_completion_tokens" : "max_tokens"] = request.most_output_tokens;
    if (asks_for_usage_) body["stream_options"]["include_usage"] = true;
    if (!request.system.empty()) body["messages"].push_back({{"role", "system"}, {"content", request.system}});
    for (const Message& message : request.messages) body["messages"].push_back(turn(message));
    for (const Tool& tool : request.tools) {
      const Json function = {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
      body["tools"].push_back({{"type", "function"}, {"function", function}});
    }
    return body;
  }

  [[nodiscard]] std::unique_ptr<ReplyReader> reader() const override { return std::make_unique<ChatReader>(); }

  std::optional<std::string> adapt_to(const Failure& failure) override {
    if (failure.kind != Failure::Kind::kRejected) return std::nullopt;
    if (failure.says({"use 'max_completion_tokens'"}) && !std::exchange(has_newer_limit_field_, true)) {
      return "sending max_completion_tokens in place of max_tokens";
    }
    if (failure.says({"stream_options"}) && std::exchange(asks_for_usage_, false)) return "leaving out stream_options";
    if (failure.says({"reasoning_content", "'reasoning'", ".reasoning"}) && !failure.says({"passed back", "missing"}) &&
        std::exchange(returns_reasoning_, false)) {
      return "leaving out earlier reasoning";
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Json turn(const Message& message) const {
    if (message.role == Message::Role::kUser) return {{"role", "user"}, {"content", message.text}};
    if (message.role == Message::Role::kTool) {
      return {{"role", "tool"}, {"tool_call_id", message.call_id}, {"content", message.text}};
    }
    Json turn = {{"role", "assistant"}, {"content", message.text}};
    for (const char* field : kReasoningFields) {
      if (returns_reasoning_ && member(message.carried, field).is_string())
        turn[field] = member(message.carried, field);
    }
    for (const ToolCall& call : message.calls) {
      // Chat templates parse the arguments, and fail on anything but an object.
      const Json function = {{"name", call.name}, {"arguments", dump_json(arguments_from(call.arguments))}};
      turn["tool_calls"].push_back({{"id", call.id}, {"type", "function"}, {"function", function}});
    }
    return turn;
  }

  bool has_newer_limit_field_;
  bool asks_for_usage_ = true;
  bool returns_reasoning_ = true;
};

}  // namespace

std::unique_ptr<Dialect> openai_dialect(const http::Url& url) { return std::make_unique<ChatDialect>(url); }

}  // namespace cairn::generate::models
