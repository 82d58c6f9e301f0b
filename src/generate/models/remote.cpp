#include "generate/models/remote.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "generate/models/attempt.h"
#include "generate/models/finishing.h"
#include "generate/models/retry.h"
#include "generate/models/text_tools.h"
#include "generate/source_text.h"

namespace cairn::generate::models {
namespace {

constexpr int kMostAdaptations = 12;

/// One short line with nothing that a terminal would obey.
std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostBytes = 500;
  std::string line = clipped(trim(text), kMostBytes);
  std::replace_if(line.begin(), line.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return line;
}

class RemoteModel : public Model {
 public:
  RemoteModel(Endpoint endpoint, std::function<void(std::string_view)> announce, std::function<void(double)> wait)
      : endpoint_(std::move(endpoint)), announce_(std::move(announce)), wait_(std::move(wait)) {}

  [[nodiscard]] std::string name() const override { return endpoint_.provider + ":" + endpoint_.model; }

  [[nodiscard]] Reply ask(const Request& request) override {
    const sandbox::Deadline deadline = sandbox::seconds_from_now(request.most_seconds);
    Request fitted = request;
    fitted.most_output_tokens = std::min(request.most_output_tokens, models_output_limit_);
    Backoff backoff;
    for (int adaptations = 0;;) {
      Attempt result = send(fitted, deadline);
      if (Reply* reply = std::get_if<Reply>(&result)) {
        has_replied_ = true;
        return finish_reply(std::move(*reply), request, has_text_tools_, endpoint_.secrets);
      }
      const Failure& failure = std::get<Failure>(result);
      if (failure.kind == Failure::Kind::kFiltered) {
        return finish_reply({.ending = Reply::Ending::kRefused}, request, has_text_tools_, endpoint_.secrets);
      }
      if (const auto change = adaptations < kMostAdaptations ? adapt(failure, fitted) : std::nullopt) {
        ++adaptations;
        tell(failure, *change);
      } else {
        wait_to_retry(failure, backoff, deadline);
      }
    }
  }

 private:
  [[nodiscard]] Attempt send(const Request& request, sandbox::Deadline deadline) const {
    const Dialect& dialect = *endpoint_.dialect;
    const Json body = dialect.body(endpoint_.model, has_text_tools_ ? with_text_tools(request) : request);
    return attempt(endpoint_.url, dialect.headers(endpoint_.key), body, *dialect.reader(), deadline);
  }

  /// Changes what the failure objects to, if that can be done, and says how.
  std::optional<std::string> adapt(const Failure& failure, Request& request) {
    if (!has_text_tools_ && rejects_tools(failure)) {
      has_text_tools_ = true;
      return "describing the tools in the prompt from now on";
    }
    if (std::optional<std::string> change = endpoint_.dialect->adapt_to(failure)) return change;
    std::optional<std::uint64_t> limit = stated_output_limit(failure);
    if (limit && *limit < request.most_output_tokens) {
      models_output_limit_ = *limit;
    } else {
      limit = output_limit_that_may_fit(failure, request.most_output_tokens);
    }
    if (!limit) return std::nullopt;
    request.most_output_tokens = *limit;
    return fmt::format("asking for at most {} tokens", *limit);
  }

  /// Throws Unavailable if there is to be no retry.
  void wait_to_retry(const Failure& failure, Backoff& backoff, sandbox::Deadline deadline) const {
    const std::optional<double> seconds = backoff.after(failure);
    if (!seconds) throw Unavailable(cause_of(failure), describe(failure) + remark(failure, backoff.failures()));
    if (sandbox::seconds_from_now(*seconds) >= deadline) {
      throw Unavailable(cause_of(failure),
                        fmt::format("{}; no time is left to wait {:.1f} s and try again", describe(failure), *seconds));
    }
    tell(failure, fmt::format("trying again in {:.1f} s", *seconds));
    wait_(*seconds);
  }

  [[nodiscard]] Unavailable::Cause cause_of(const Failure& failure) const {
    if (failure.kind == Failure::Kind::kTooLong) return Unavailable::Cause::kPromptTooLong;
    const bool is_wrong_address = failure.kind == Failure::Kind::kUnreachable && !has_replied_;
    return failure.kind == Failure::Kind::kRejected || is_wrong_address ? Unavailable::Cause::kSettings
                                                                        : Unavailable::Cause::kService;
  }

  [[nodiscard]] std::string describe(const Failure& failure) const {
    const std::string detail = excerpt(endpoint_.secrets.hide(failure.detail));
    return endpoint_.url.shown() + " " + failure.summary + (detail.empty() ? "" : ": " + detail);
  }

  [[nodiscard]] std::string remark(const Failure& failure, int attempts) const {
    if (failure.status == 401 || failure.status == 403) {
      return endpoint_.key.empty() ? fmt::format("; no key was sent, as {} is not set", endpoint_.key_variable)
                                   : "; the key came from " + endpoint_.key_variable;
    }
    if (failure.status == 404) return "; check the URL and the model's name";
    return attempts > 1 ? fmt::format("; gave up after {} attempts", attempts) : "";
  }

  void tell(const Failure& failure, const std::string& action) const {
    if (announce_) announce_(describe(failure) + "; " + action);
  }

  Endpoint endpoint_;
  std::function<void(std::string_view)> announce_;
  std::function<void(double)> wait_;
  bool has_replied_ = false;
  bool has_text_tools_ = false;
  std::uint64_t models_output_limit_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace

std::unique_ptr<Model> remote_model(Endpoint endpoint, std::function<void(std::string_view)> announce,
                                    std::function<void(double)> wait) {
  return std::make_unique<RemoteModel>(std::move(endpoint), std::move(announce), std::move(wait));
}

}  // namespace cairn::generate::models
