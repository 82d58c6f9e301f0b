#include "server/pages/markup.h"

#include <md4c-html.h>

#include <algorithm>

#include "base/error.h"
#include "report/html_parts.h"

namespace cairn::server::pages {

Html::Html(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F && c != '<' && c != '>' && c != '&' && c != '"'; };
  markup_ = std::ranges::all_of(text, is_plain) ? text : report::html::escape(report::printable(text));
}

Html::Html(const Json& value) {
  if (value.is_string()) {
    *this = Html(value.get_ref<const std::string&>());
  } else if (value.is_number_integer()) {
    *this = Html(value.get<std::int64_t>());
  } else if (!value.is_null()) {
    *this = Html(dump_json(value));
  }
}

Html markup(Html::Pattern pattern, std::initializer_list<Html> pieces) {
  Html whole;
  std::string_view rest = pattern.text;
  for (const Html& piece : pieces) {
    const std::size_t place = rest.find("{}");
    if (place == std::string_view::npos)
      throw InternalError("a pattern has too few places: " + std::string(pattern.text));
    whole.markup_.append(rest.substr(0, place)).append(piece.markup_);
    rest.remove_prefix(place + 2);
  }
  if (rest.find("{}") != std::string_view::npos)
    throw InternalError("a pattern lacks a piece: " + std::string(pattern.text));
  whole.markup_ += rest;
  return whole;
}

Html from_markdown(std::string_view text) {
  const std::string clean = report::printable(text);
  const auto append = [](const MD_CHAR* piece, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(piece, size);
  };
  Html whole;
  if (md_html(clean.data(), clean.size(), append, &whole.markup_, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0) != 0)
    return markup("<pre>{}</pre>", {text});
  return whole;
}

}  // namespace cairn::server::pages
