// What differs between the providers' HTTP interfaces.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "generate/models/failure.h"
#include "generate/models/model.h"
#include "http/client.h"

namespace cairn::generate::models {

/// Puts one reply together. It is given no errors.
class ReplyReader {
 public:
  virtual ~ReplyReader() = default;
  /// One event of a stream. Returns whether more are to come.
  [[nodiscard]] virtual bool take_event(const Json& event) = 0;
  /// The answer of a server that does not stream. Returns whether it is a reply.
  [[nodiscard]] virtual bool take_whole(const Json& answer) = 0;
  /// Empty unless the model has finished. A count that the server did not give is 0.
  [[nodiscard]] virtual std::optional<Reply> reply() const = 0;
};

class Dialect {
 public:
  virtual ~Dialect() = default;
  /// Where to post, given the path of the user's URL.
  [[nodiscard]] virtual std::string path(const std::string& base) const = 0;
  /// The key may be empty.
  [[nodiscard]] virtual http::Headers headers(const std::string& key) const = 0;
  [[nodiscard]] virtual Json body(const std::string& model, const Request& request) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ReplyReader> reader() const = 0;
  /// If the failure objects to a field that can be done without, changes all later bodies and says how.
  [[nodiscard]] virtual std::optional<std::string> adapt_to(const Failure& /*failure*/) { return std::nullopt; }
};

[[nodiscard]] std::unique_ptr<Dialect> openai_dialect(const http::Url& url);
[[nodiscard]] std::unique_ptr<Dialect> anthropic_dialect(const http::Url& url);

}  // namespace cairn::generate::models
