#include "task/json_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace cairn::task {
namespace {

constexpr int kMostDepth = 24;
constexpr auto kSpecialFloats = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"-Infinity", R"({"$float":"-inf"})"},
    {"Infinity", R"({"$float":"inf"})"},
    {"NaN", R"({"$float":"nan"})"},
});

class Reader {
 public:
  Reader(const fs::path& file, std::string_view text) : file_(file), rest_(text) {}

  JsonLines read() {
    skip_separators();
    JsonLines lines{.is_array = rest_.starts_with('[')};
    if (lines.is_array) take(1);
    for (skip_separators(); rest_.starts_with('{'); skip_separators()) {
      const std::size_t line = line_;
      lines.entries.push_back({line, parse(take_object(), line)});
    }
    if (lines.is_array && rest_.empty()) throw error(line_, "the array of cases is not closed");
    if (lines.is_array && rest_.starts_with(']')) {
      take(1);
      skip_separators();
    }
    if (!rest_.empty()) {
      throw error(line_, "expected a case, which starts with {, but found " +
                             dump_json(std::string(first_line(rest_).substr(0, 30))));
    }
    return lines;
  }

 private:
  [[nodiscard]] InputError error(std::size_t line, const std::string& cause) const {
    return InputError(fmt::format("{}:{}: {}", file_.string(), line, cause));
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    line_ += std::ranges::count(taken, '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Joined files keep their byte-order marks, and DOS ends a file with Ctrl-Z.
  void skip_separators() {
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    while (true) {
      take(rest_.find_first_not_of(" \t\r\n,\x1A"));
      if (rest_.starts_with(kMark)) {
        take(kMark.size());
      } else if (rest_.starts_with('#') || rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else {
        return;
      }
    }
  }

  /// Through its closing quote, or else to the end of its line.
  std::string_view take_string() {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    return take(end + 1);
  }

  /// Up to the brace that closes it, as strict JSON with the same lines.
  std::string take_object() {
    std::string object;
    for (int depth = 0; !rest_.empty() && (depth > 0 || object.empty());) {
      const auto special =
          std::ranges::find_if(kSpecialFloats, [&](auto pair) { return rest_.starts_with(pair.first); });
      if (special != kSpecialFloats.end()) {
        take(special->first.size());
        object += special->second;
      } else if (rest_.front() == '"') {
        object += take_string();
      } else if (rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else {
        const char next = take(1).front();
        const bool closes = next == '}' || next == ']';
        depth += (next == '{' || next == '[' ? 1 : 0) - (closes ? 1 : 0);
        if (depth > kMostDepth) break;
        if (const std::size_t last = closes ? object.find_last_not_of(" \t\n") : 0; closes && object[last] == ',') {
          object[last] = ' ';
        }
        object += next;
      }
    }
    return object;
  }

  [[nodiscard]] Json parse(const std::string& object, std::size_t line) const {
    std::vector<std::set<std::string>> keys;
    const auto watch = [&](int depth, Json::parse_event_t event, Json& value) {
      using Event = Json::parse_event_t;
      if (depth >= kMostDepth - 1) throw error(line, fmt::format("it nests deeper than {} levels", kMostDepth - 1));
      if (event == Event::object_start) keys.emplace_back();
      if (event == Event::object_end) keys.pop_back();
      if (event == Event::key && !keys.back().insert(value.get<std::string>()).second) {
        throw error(line, fmt::format("the key {} appears twice in one object", dump_json(value)));
      }
      return true;
    };
    try {
      return Json::parse(object, watch);
    } catch (const Json::parse_error& fault) {
      const std::string_view read = std::string_view(object).substr(0, fault.byte - 1);
      const std::size_t at = line + std::ranges::count(trim(read), '\n');
      const std::string_view message = fault.what();
      const std::size_t cause = message.find(" - ");
      throw error(at, fmt::format("not valid JSON{}: {:.200}",
                                  at == line ? "" : fmt::format(", in the case that starts at line {}", line),
                                  message.substr(cause == std::string_view::npos ? 0 : cause + 3)));
    } catch (const Json::out_of_range&) {
      throw error(line, "a number is too large");
    }
  }

  const fs::path& file_;
  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace

JsonLines parse_json_lines(const fs::path& file, std::string_view text) { return Reader(file, text).read(); }

std::string python_json(const Json& value) {
  std::string text = value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
  for (const auto& [word, encoded] : kSpecialFloats) text = replace_all(text, encoded, word);
  return text;
}

}  // namespace cairn::task
