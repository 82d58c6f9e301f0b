// One HTTP request, whose answer is handed over as it arrives.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "http/url.h"
#include "sandbox/stream.h"

namespace cairn::http {

using Headers = std::map<std::string, std::string>;  ///< Names are in lower case.

struct Response {
  enum class Fault : std::uint8_t {
    kNone,
    kUnreachable,  ///< No such host, or it refused the connection.
    kUntrusted,    ///< Its certificate was not accepted.
    kBroken,
    kTimedOut,  ///< The deadline passed.
  };

  int status = 0;  ///< 0 if none came.
  Headers headers;
  std::string error_body;  ///< The start of the body, unless the status is a success.
  Fault fault = Fault::kNone;
  std::string fault_text;

  [[nodiscard]] bool is_success() const { return status / 100 == 2; }
};

/// A GET if `body` is empty, and else a POST, of JSON unless the headers say otherwise.
/// `receive` gets the body of a success piece by piece, and returns whether it wants more. No redirect is followed.
/// Throws Interrupted, and what `receive` throws.
[[nodiscard]] Response send(const Url& url, const Headers& headers, const std::string& body, sandbox::Deadline deadline,
                            const std::function<bool(std::string_view)>& receive);

/// The seconds from now until an HTTP date, or a negative number if it is past or no date.
[[nodiscard]] double seconds_until(const std::string& http_date);

}  // namespace cairn::http
