#include "server/client.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/submission.h"
#include "report/summary.h"
#include "sandbox/interrupt.h"
#include "server/intake.h"

namespace cairn::server {
namespace {

constexpr double kPatienceSeconds = 120;
constexpr double kRequestSeconds = 600;
constexpr double kMostRetrySeconds = 10;
constexpr std::size_t kMostReplyBytes = 64 * kMiB;
constexpr int kMostReplyDepth = 32;

http::Url parse_address(const std::string& address) {
  const std::string text(trim(address));
  const std::optional<http::Url> url =
      http::Url::parse(text.find("://") == std::string::npos ? "http://" + text : text);
  if (!url) throw InputError("--server: give an address such as http://127.0.0.1:8080");
  return *url;
}

Json parse_reply(const std::string& text) {
  return Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth <= kMostReplyDepth; },
      /*allow_exceptions=*/false);
}

std::string pack(const fs::path& path, bool is_for_models) {
  const bool is_archive = fs::is_regular_file(path) && path.extension() != ".py" && path.extension() != ".whl";
  if (is_archive) return read_file(path, eval::kMostSubmissionBytes);
  if (path.extension() == ".py" && !is_for_models) throw InputError(path.string() + ": give the folder that holds it");
  const eval::Submission submission = eval::read_submission(path, {}, is_for_models);
  eval::FileTree files;
  const std::string folder = submission.kind == eval::Submission::Kind::kWheel ? "dist/" : "";
  for (auto& [name, entry] : submission.tree()) {
    if (fs::path(name).filename() != ".env") files[folder + name] = std::move(entry);  // It holds secrets, as a rule.
  }
  return eval::write_archive(files);
}

}  // namespace

Client::Client(const std::string& address, std::string_view token) : url_(parse_address(address)), token_(trim(token)) {
  if (!std::ranges::all_of(token_, [](char c) { return c > ' ' && c < 0x7F; }))
    throw InputError("the token has a space, a line end or another character that no token has");
  try {
    offer_ = ask("server", "", "", 0);
    (void)offer_.at("limits").at("upload_bytes").get<std::uint64_t>();
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("no leaderboard answers: {}", error.what()));
  } catch (const Json::exception&) {
    throw InputError(url_.shown() + ": not a Cairn leaderboard");
  }
}

Json Client::ask(const std::string& path, const std::string& query, const std::string& body, double patience_seconds) {
  http::Url url = url_;
  url.path += "/api/v1/" + path;
  url.query = query;
  http::Headers headers;
  if (!body.empty()) headers = {{"authorization", "Bearer " + token_}, {"content-type", "application/octet-stream"}};
  for (const auto patience = sandbox::seconds_from_now(patience_seconds);;) {
    std::string text;
    http::Response response =
        http::send(url, headers, body, sandbox::seconds_from_now(kRequestSeconds),
                   [&](std::string_view piece) { return (text += piece).size() <= kMostReplyBytes; });
    const bool has_fault = response.fault != http::Response::Fault::kNone;
    Json reply = parse_reply(response.is_success() ? text : response.error_body);
    if (response.is_success() && !has_fault && reply.is_object()) return reply;

    std::string cause =
        has_fault ? response.fault_text : fmt::format("HTTP {}, and no answer of Cairn's", response.status);
    if (reply.is_object() && reply["error"].is_string()) cause = reply["error"];
    cause = report::printable(fmt::format("{}: {}", url_.shown(), cause));
    const double asked_seconds = std::strtod(response.headers["retry-after"].c_str(), nullptr);
    const bool is_busy = response.status == 429 || (response.status >= 502 && response.status <= 504);
    if ((has_fault || is_busy) && asked_seconds <= kMostRetrySeconds && sandbox::Clock::now() < patience) {
      sandbox::sleep_seconds(std::max(asked_seconds, 0.5));
      continue;
    }
    throw Error(response.status / 100 == 4 ? ExitCode::kBadInput : ExitCode::kInternal, cause);
  }
}

Json Client::submit(const fs::path& path, const store::Labels& labels) {
  const bool is_for_models = offer_.value("model_tasks", false);
  const Json& limits = offer_["limits"];
  const std::string archive = pack(path, is_for_models);
  if (archive.size() > limits["upload_bytes"]) {
    throw InputError(fmt::format("{}: {} packed, and the server takes {}", path.string(), format_bytes(archive.size()),
                                 format_bytes(limits["upload_bytes"])));
  }
  // The server would say the same, but could not name the file.
  (void)read_upload(archive, path, {limits.at("archive_entries"), limits.at("unpacked_bytes")}, is_for_models);
  const std::string query = http::query_of({{"name", labels.name},
                                            {"model", labels.model},
                                            {"agent", labels.agent},
                                            {"chip", labels.chip},
                                            {"suite", labels.suite}});
  return ask("submissions", query, archive, kPatienceSeconds);
}

Json Client::follow(Json submission, const std::function<void(const Json&)>& seen) {
  while (submission.at("ended_at").is_null()) {
    seen(submission);
    sandbox::sleep_seconds(submission.at("state") == "queued" && submission.at("ahead_in_queue") > 0 ? 2 : 0.5);
    submission =
        ask("submissions/" + http::percent_encode(submission.at("id").get<std::string>()), "", "", kPatienceSeconds);
  }
  return submission;
}

std::string Client::page_of(const Json& submission) const {
  return url_.shown() + "/submissions/" + http::percent_encode(submission.at("id").get<std::string>());
}

}  // namespace cairn::server
