// Building pages so that text cannot become markup: only a literal of the source is ever taken as HTML.
#pragma once

#include <initializer_list>
#include <string>

#include "base/json.h"

namespace cairn::server::pages {

class Html {
 public:
  /// A string literal, in which each {} stands for a piece.
  struct Pattern {
    consteval Pattern(const char* literal) : text(literal) {}
    std::string_view text;
  };

  Html() = default;
  // Each of these is text, and is escaped. That is enough within an element, and for an attribute in double quotes.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  Html(const Json& value);  ///< Null is nothing.
  Html(std::integral auto number) : markup_(std::to_string(number)) {}

  friend Html markup(Pattern pattern, std::initializer_list<Html> pieces);
  friend Html from_markdown(std::string_view text);

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }

  [[nodiscard]] const std::string& str() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

 private:
  std::string markup_;
};

[[nodiscard]] Html markup(Html::Pattern pattern, std::initializer_list<Html> pieces = {});

/// HTML in the Markdown stays text.
[[nodiscard]] Html from_markdown(std::string_view text);

}  // namespace cairn::server::pages
