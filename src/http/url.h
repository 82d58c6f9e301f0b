// A server's address, with what may be a credential kept apart from what may be shown.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cairn::http {

struct Url {
  std::string scheme;
  std::string login;  ///< "user:password", "user" or empty.
  std::string host;   ///< In lower case.
  std::string port;
  std::string path;  ///< With no slash at its end.
  std::string query;

  /// Empty unless it is a well-formed http or https URL.
  [[nodiscard]] static std::optional<Url> parse(const std::string& text);

  [[nodiscard]] std::string whole() const;
  /// Without the login and the query.
  [[nodiscard]] std::string shown() const;
  /// The password, or a user that has none, and the query's values, each as written and decoded.
  [[nodiscard]] std::vector<std::string> credentials() const;
  [[nodiscard]] bool is_loopback() const;
};

/// The text as one part of a path, or as a name or value of a query.
[[nodiscard]] std::string percent_encode(std::string_view text);

/// "a=1&b=2", without the pairs whose value is empty.
[[nodiscard]] std::string query_of(const std::vector<std::pair<std::string, std::string>>& parameters);

}  // namespace cairn::http
