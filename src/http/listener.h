// An HTTP server with bounds on all that a client can make it hold: connections, time, headers and bodies.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cairn::http {

struct Request {
  std::string method;                          ///< HEAD arrives as GET.
  std::vector<std::string> path;               ///< Its decoded parts.
  std::map<std::string, std::string> headers;  ///< Names are in lower case.
  std::string address;                         ///< The peer's.
  /// The query's, and then a multipart form's text fields.
  std::vector<std::pair<std::string, std::string>> parameters;
  std::size_t query_size = 0;  ///< How many of them are the query's.
  std::string body;            ///< Or a multipart form's file.
  std::string file_name;
  bool is_form = false;

  /// The first of that name, or "".
  [[nodiscard]] std::string parameter(std::string_view name) const;
  [[nodiscard]] std::string header(const std::string& name) const;
};

struct Reply {
  int status = 200;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
};

/// Each connection has a thread. None of these may throw.
struct Handlers {
  /// Before the body. What it gives is the reply.
  std::function<std::optional<Reply>(const Request&)> admit;
  /// The same, once a body has outgrown a few fields. The rest of a refused body is not kept.
  std::function<std::optional<Reply>(const Request&)> admit_large_body;
  std::function<Reply(const Request&)> respond;
  /// For a request that the listener itself refuses.
  std::function<Reply(const Request&, int status, const std::string& cause)> refuse;
};

struct ListenerSettings {
  std::string host = "127.0.0.1";
  int port = 0;  ///< 0: any that is free.
  std::uint64_t most_body_bytes = 0;
  unsigned most_connections_of_address = 0;  ///< 0: no limit but the whole server's.
};

class Listener {
 public:
  /// Serves until destruction. Throws InputError if it cannot listen there.
  Listener(const ListenerSettings& settings, Handlers handlers);
  ~Listener();

  /// "http://127.0.0.1:8080".
  [[nodiscard]] std::string url() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn::http
