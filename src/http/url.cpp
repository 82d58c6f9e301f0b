#include "http/url.h"

#include <curl/curl.h>

#include <memory>

#include "base/text.h"

namespace cairn::http {
namespace {

std::string take_text(char* from_curl) {
  const std::unique_ptr<char, decltype(&curl_free)> owner(from_curl, curl_free);
  return from_curl != nullptr ? from_curl : "";
}

std::string with_prefix(const char* prefix, const std::string& part) { return part.empty() ? "" : prefix + part; }

}  // namespace

std::optional<Url> Url::parse(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(parsed.get(), which, &value, 0);
    return take_text(value);
  };
  Url url = {.scheme = part(CURLUPART_SCHEME),
             .login = part(CURLUPART_USER) + with_prefix(":", part(CURLUPART_PASSWORD)),
             .host = to_lower(part(CURLUPART_HOST)),
             .port = part(CURLUPART_PORT),
             .path = part(CURLUPART_PATH),
             .query = part(CURLUPART_QUERY)};
  if (url.scheme != "http" && url.scheme != "https") return std::nullopt;
  // A later @ is that of a password with a bare /, ? or # in it, whose start was taken for the host and port.
  if ((url.path + url.query + part(CURLUPART_FRAGMENT)).find('@') != std::string::npos) return std::nullopt;
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

std::string Url::whole() const {
  return scheme + "://" + (login.empty() ? "" : login + "@") + host + with_prefix(":", port) + path +
         with_prefix("?", query);
}

std::string Url::shown() const { return scheme + "://" + host + with_prefix(":", port) + path; }

std::vector<std::string> Url::credentials() const {
  std::vector<std::string> found;
  const auto add_after = [&](char separator, const std::string& pair) {
    const std::string value = pair.substr(pair.find(separator) + 1);
    if (value.empty()) return;
    found.push_back(value);
    found.push_back(take_text(curl_easy_unescape(nullptr, value.c_str(), 0, nullptr)));
  };
  add_after(':', login);
  for (const std::string& parameter : split(query, '&')) add_after('=', parameter);
  return found;
}

bool Url::is_loopback() const {
  const bool is_numeric = host.find_first_not_of("0123456789.") == std::string::npos;
  return host == "localhost" || host == "[::1]" || (is_numeric && host.starts_with("127."));
}

std::string percent_encode(std::string_view text) {
  return text.empty() ? "" : take_text(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
}

std::string query_of(const std::vector<std::pair<std::string, std::string>>& parameters) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : parameters) {
    if (!value.empty()) pairs.push_back(percent_encode(name) + "=" + percent_encode(value));
  }
  return join(pairs, "&");
}

}  // namespace cairn::http
