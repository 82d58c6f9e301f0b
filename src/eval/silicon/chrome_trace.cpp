#include <fmt/core.h>

#include <map>

#include "base/json.h"
#include "eval/silicon/profile.h"

namespace cairn::eval::silicon {
namespace {

constexpr int kMostDepth = 16;

Json parse_shallow(std::string_view text) {
  // A callback of the parser could do this, but it would make long arrays take quadratic time.
  int depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_in_text && c == '\\') ++at;
    if (c == '"') is_in_text = !is_in_text;
    if (is_in_text) continue;
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    if (depth > kMostDepth) throw ProfileError(fmt::format("its trace is nested more than {} deep", kMostDepth));
  }
  return Json::parse(text);
}

/// A copy is named like "Memcpy DtoH (Device -> Pageable)".
Activity::Kind kind_of(std::string_view category, std::string_view name) {
  using Kind = Activity::Kind;
  if (category == "kernel") return Kind::kKernel;
  if (category == "gpu_memset") return Kind::kCopyOnDevice;
  if (name.find("toH") != std::string_view::npos) return Kind::kCopyToHost;
  return name.find("Hto") != std::string_view::npos ? Kind::kCopyToDevice : Kind::kCopyOnDevice;
}

}  // namespace

Profile read_chrome_trace(std::string_view text) try {
  const Json trace = parse_shallow(text);
  const auto& events = trace.at("traceEvents").get_ref<const Json::array_t&>();

  // An activity has the external id of the innermost operator that was running when it was launched.
  std::map<std::int64_t, std::string> operators;
  for (const Json& event : events) {
    if (event.value("cat", "") == "cpu_op" && event.value("name", "").starts_with("aten::"))
      operators[event.at("args").at("External id")] = event["name"];
  }

  std::vector<Activity> activities;
  for (const Json& event : events) {
    const std::string category = event.value("cat", "");
    if (category != "kernel" && category != "gpu_memcpy" && category != "gpu_memset") continue;
    const Json& details = event.at("args");
    const std::string name = event.at("name");
    const auto starter = operators.find(details.value("External id", std::int64_t{-1}));
    activities.push_back({.signature = {name, starter != operators.end() ? starter->second : ""},
                          .kind = kind_of(category, name),
                          .start_us = event.at("ts"),
                          .duration_us = event.at("dur"),
                          .stream = details.value("stream", std::int64_t{0}),
                          .bytes = details.value("bytes", std::uint64_t{0})});
    if (activities.back().duration_us < 0) throw ProfileError(fmt::format("{:.200} has a negative duration", name));
  }
  return in_order(std::move(activities));
} catch (const Json::exception& error) {
  throw ProfileError(fmt::format("its trace is malformed: {:.200}", error.what()));
}

}  // namespace cairn::eval::silicon
