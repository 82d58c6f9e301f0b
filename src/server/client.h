// `cairn submit`: the API from the other side.
#pragma once

#include <functional>

#include "http/client.h"
#include "store/submissions.h"

namespace cairn::server {

class Client {
 public:
  /// Asks the server what it offers. Throws InputError if none answers there.
  Client(const std::string& address, std::string_view token);

  /// `path` is an archive, or a submission as `cairn eval` takes it, which is packed. Gives the submission's document.
  /// Throws InputError if the server refuses it, and InternalError if the server fails or stays away.
  [[nodiscard]] Json submit(const fs::path& path, const store::Labels& labels);

  /// Calls `seen` with each state of the document until the submission has ended, and gives the last.
  /// It waits out a server's restart. Throws as `submit` does.
  [[nodiscard]] Json follow(Json submission, const std::function<void(const Json&)>& seen);

  [[nodiscard]] std::string page_of(const Json& submission) const;
  /// True if the token would cross a network unencrypted.
  [[nodiscard]] bool is_exposed() const { return url_.scheme == "http" && !url_.is_loopback(); }

 private:
  Json ask(const std::string& path, const std::string& query, const std::string& body, double patience_seconds);

  http::Url url_;
  std::string token_;
  Json offer_;
};

}  // namespace cairn::server
