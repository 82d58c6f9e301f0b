// Which request goes where, and who may make it.
#pragma once

#include <span>

#include "server/site.h"

namespace cairn::server {

enum class Access : std::uint8_t { kAnyone, kSubmitter, kAdmin };

struct Route {
  std::string_view method;
  std::string_view pattern;  ///< Parts between slashes. * stands for any.
  Access access;
  http::Reply (*serve)(const Call&);
};

[[nodiscard]] std::span<const Route> routes();

[[nodiscard]] http::Reply json_reply(const Json& document, int status = 200);
[[nodiscard]] http::Reply page_reply(std::string page, int status = 200);

}  // namespace cairn::server
