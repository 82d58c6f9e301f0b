#include "generate/models/attempt.h"

#include "base/text.h"
#include "generate/models/foreign_json.h"
#include "generate/models/retry.h"
#include "generate/models/sse.h"

namespace cairn::generate::models {
namespace {

bool is_error(const Json& document) {
  return member(document, "error").is_object() || !text_at(document, "error").empty() ||
         text_at(document, "object") == "error";
}

Failure too_large(const std::string& what, std::uint64_t most_bytes) {
  return {.kind = Failure::Kind::kHopeless, .summary = "sent " + what + " of more than " + format_bytes(most_bytes)};
}

/// The body of a success. Its content decides whether it is a stream, as servers label it carelessly.
class Body {
 public:
  explicit Body(ReplyReader& reader) : reader_(reader) {}

  /// Returns whether more is wanted.
  bool take(std::string_view bytes) {
    total_bytes_ += bytes.size();
    if (!is_stream_) whole_ += bytes;
    for (const ServerEvent& event : parser_.feed(bytes)) {
      is_stream_ = true;
      if (!take_event(event)) return false;
    }
    if (total_bytes_ > kMostStreamBytes) failure_ = too_large("a stream", kMostStreamBytes);
    if ((is_stream_ ? parser_.held_bytes() : whole_.size()) > kMostDocumentBytes) {
      failure_ = too_large("a message", kMostDocumentBytes);
    }
    return !failure_;
  }

  /// Empty if the body stopped short.
  std::optional<Attempt> conclude(bool is_web_page) {
    if (failure_) return *failure_;
    if (!is_stream_) {
      const Json answer = parse_object(whole_);
      if (is_error(answer)) return failure_from_event(answer);
      if (answer.is_null() ? is_web_page : !reader_.take_whole(answer)) {
        return Failure{.kind = Failure::Kind::kRejected, .summary = "sent no model's reply", .detail = whole_};
      }
    }
    if (std::optional<Reply> reply = reader_.reply()) return std::move(*reply);
    return std::nullopt;
  }

 private:
  bool take_event(const ServerEvent& event) {
    const std::string_view data = trim(event.data);
    if (data == "[DONE]") return false;
    if (data.empty() || event.type == "ping") return true;
    const Json document = parse_object(data);
    if (document.is_null()) {
      failure_ = {.summary = "sent a malformed event", .detail = event.data};
    } else if (event.type == "error" || is_error(document)) {
      failure_ = failure_from_event(document);
    }
    return !failure_ && reader_.take_event(document);
  }

  ReplyReader& reader_;
  EventParser parser_;
  bool is_stream_ = false;
  std::string whole_;
  std::uint64_t total_bytes_ = 0;
  std::optional<Failure> failure_;
};

Failure failure_in_transit(const http::Response& response) {
  switch (response.fault) {
    case http::Response::Fault::kUnreachable:
      return {Failure::Kind::kUnreachable, "cannot be reached", response.fault_text};
    case http::Response::Fault::kUntrusted:
      return {Failure::Kind::kRejected, "is not trusted", response.fault_text};
    case http::Response::Fault::kTimedOut:
      return {Failure::Kind::kHopeless, "did not finish its reply in the time allowed"};
    default:
      return {Failure::Kind::kPassing, "broke off before the end of its reply", response.fault_text};
  }
}

}  // namespace

Attempt attempt(const http::Url& url, const http::Headers& headers, const Json& body, ReplyReader& reader,
                sandbox::Deadline deadline) {
  Body answer(reader);
  http::Response response =
      http::send(url, headers, dump_json(body), deadline, [&](std::string_view bytes) { return answer.take(bytes); });
  if (response.status >= 300) {
    Failure failure = failure_from_status(response.status, response.error_body);
    failure.wait_seconds = requested_wait_seconds(response.headers);
    return failure;
  }
  std::optional<Attempt> concluded = answer.conclude(response.headers["content-type"].starts_with("text/html"));
  return concluded ? std::move(*concluded) : failure_in_transit(response);
}

}  // namespace cairn::generate::models
