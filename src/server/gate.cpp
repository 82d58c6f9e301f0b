#include "server/gate.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "server/exports.h"
#include "server/log.h"
#include "server/pages/pages.h"

namespace cairn::server {
namespace {

/// What a change, or a CSV file, counts as against the rate limit.
constexpr double kCostlyRequest = 10;

constexpr const char* kContentPolicy =
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// What stood at each *, if the path fits.
std::optional<std::vector<std::string>> match(std::string_view pattern, const std::vector<std::string>& path) {
  std::vector<std::string> names;
  for (const std::string& part : path) {
    const std::string_view wanted = pattern.substr(0, pattern.find('/'));
    if (wanted != "*" && wanted != part) return std::nullopt;
    if (wanted == "*") names.push_back(part);
    pattern.remove_prefix(std::min(wanted.size() + 1, pattern.size()));
  }
  return pattern.empty() ? std::optional(names) : std::nullopt;
}

bool is_at(const http::Request& request, std::string_view first_part) {
  return !request.path.empty() && request.path[0] == first_part;
}

/// Never from the query, which logs and histories keep.
std::string token_of(const http::Request& request) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string header = request.header("authorization");
  if (to_lower(header).starts_with(kScheme)) return std::string(trim(header.substr(kScheme.size())));
  for (const auto& [name, value] : std::span(request.parameters).subspan(request.query_size)) {
    if (name == "token") return std::string(trim(value));
  }
  return "";
}

/// A proxy adds its own peer last. What stands before that is the client's word.
std::string address_of(const http::Request& request, bool is_behind_proxy) {
  const std::string chain = is_behind_proxy ? request.header("x-forwarded-for") : "";
  return chain.empty() ? request.address : std::string(trim(chain.substr(chain.rfind(',') + 1)).substr(0, 64));
}

}  // namespace

http::Handlers Gate::handlers() {
  const auto as_screen = [this](auto check) {
    return [this, check](const http::Request& request) -> std::optional<http::Reply> {
      try {
        check(request);
        return std::nullopt;
      } catch (const std::exception&) {
        return explain_failure(request);
      }
    };
  };
  return {.admit = as_screen([this](const http::Request& request) { admit(request); }),
          .admit_large_body = as_screen([this](const http::Request& request) {
            if (!authorise(request).second.holder) throw Refusal(413, "this request takes no body");
          }),
          .respond = std::bind_front(&Gate::respond, this),
          .refuse = [this](const http::Request& request, int status, const std::string& cause) {
            return refuse(request, Refusal(status, cause));
          }};
}

void Gate::admit(const http::Request& request) {
  if (is_at(request, "healthz")) return;
  const bool is_costly = request.method != "GET" || (!request.path.empty() && request.path.back().ends_with(".csv"));
  const double seconds = limiter_.charge(address_of(request, site_.settings.is_behind_proxy),
                                         is_costly ? kCostlyRequest : 1, sandbox::Clock::now());
  if (seconds > 0) {
    throw Refusal(429, fmt::format("too many requests: the limit is {} a minute", site_.settings.requests_a_minute),
                  std::lround(std::ceil(seconds)));
  }
  // A form's token is in its body.
  if (request.method == "POST" && !request.is_form) (void)authorise(request);
}

std::pair<const Route*, Call> Gate::authorise(const http::Request& request) const {
  bool has_other_method = false;
  for (const Route& route : routes()) {
    std::optional<std::vector<std::string>> names = match(route.pattern, request.path);
    has_other_method |= names.has_value();
    if (!names || route.method != request.method) continue;
    Call call{site_, request, std::move(*names)};
    if (route.access == Access::kAnyone) return {&route, call};
    const std::string token = token_of(request);
    if (token.empty()) throw Refusal(401, "this needs a token. In a form, it must come before the file.");
    call.holder = store::find_holder(*site_.store.lease(), token);
    if (!call.holder) throw Refusal(401, "the token is unknown, or has been revoked");
    if (route.access == Access::kAdmin && !call.holder->is_admin) throw Refusal(403, "this needs the admin's token");
    return {&route, call};
  }
  throw has_other_method ? Refusal(405, "that address takes another method") : Refusal(404, "there is no such page");
}

http::Reply Gate::respond(const http::Request& request) try {
  if (request.method == "GET" && match("metrics", request.path)) {
    std::unique_lock lock(mutex_);
    const std::map<int, std::uint64_t> replies = replies_;
    lock.unlock();
    return finish({200, "text/plain; version=0.0.4; charset=utf-8", exports::metrics(site_, replies)});
  }
  const auto [route, call] = authorise(request);
  return finish(route->serve(call));
} catch (const std::exception&) {
  return explain_failure(request);
}

http::Reply Gate::explain_failure(const http::Request& request) try { throw; } catch (const Refusal& refusal) {
  return refuse(request, refusal);
} catch (const store::DiskError& error) {
  log(error.what());
  return refuse(request, Refusal(507, "the server's disk is full, and nothing was stored. Try again later."));
} catch (const std::exception& error) {
  log(fmt::format("{} /{}: {}", request.method, join(request.path, "/"), error.what()));
  return refuse(request, Refusal(500, "the server failed. Its log has the cause."));
}

http::Reply Gate::refuse(const http::Request& request, const Refusal& refusal) {
  http::Reply reply;
  if (is_at(request, "api") || is_at(request, "healthz")) {
    reply = json_reply({{"error", refusal.what()}}, refusal.status);
  } else if (is_at(request, "submit") && request.method == "POST") {
    reply = page_reply(pages::form(site_, request, refusal.what()), refusal.status);
  } else {
    reply = page_reply(pages::refusal(site_, refusal), refusal.status);
  }
  if (refusal.retry_seconds > 0) reply.headers["Retry-After"] = std::to_string(refusal.retry_seconds);
  if (refusal.status == 401) reply.headers["WWW-Authenticate"] = "Bearer";
  return finish(std::move(reply));
}

http::Reply Gate::finish(http::Reply reply) {
  reply.headers.insert({{"Content-Security-Policy", kContentPolicy},
                        {"X-Content-Type-Options", "nosniff"},
                        {"Referrer-Policy", "same-origin"},
                        {"Cache-Control", "no-store"}});
  const std::lock_guard lock(mutex_);
  ++replies_[reply.status];
  return reply;
}

}  // namespace cairn::server
