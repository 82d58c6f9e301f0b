// What the pages share. `sums` is a standing, a ranking's entry or an operator's row: they have the same fields.
#pragma once

#include <vector>

#include "server/pages/markup.h"
#include "server/site.h"

namespace cairn::server::pages {

using Parameters = std::vector<std::pair<std::string, std::string>>;

/// `section` is the address of the menu's entry that the page belongs to.
[[nodiscard]] std::string layout(const Site& site, std::string_view section, std::string_view title,
                                 const Html& content, const Html& head = {});

/// Each part and each value is encoded.
[[nodiscard]] std::string address(std::initializer_list<Json> parts, const Parameters& query = {});
[[nodiscard]] Html link(const std::string& address, const Html& text);
[[nodiscard]] Html option(const std::string& value, const Html& text, bool is_chosen);

/// A dash for null.
[[nodiscard]] Html fixed(const Json& number, int decimals);
[[nodiscard]] Html date(const Json& timestamp, bool with_time = false);

/// A state or an outcome, in its colour.
[[nodiscard]] Html badge(const Json& name);
/// The kind of time, and the other terms of the board.
[[nodiscard]] Html terms(const Json& board);
[[nodiscard]] Html terms_line(const Json& board);
/// "Full suite", "Micro suite, L2".
[[nodiscard]] std::string ranking_name(const Json& suite, const Json& level);

/// The three parts of the score, on a scale of 100 for each of `operators`.
[[nodiscard]] Html score_bar(const Json& sums, const Json& operators);
[[nodiscard]] Html score_key();
/// `kind` is "public" or "hidden".
[[nodiscard]] Html pass_rate(const Json& sums, const std::string& kind);
/// The cells under sum_headings.
[[nodiscard]] Html sum_cells(const Json& sums, const Json& operators);
[[nodiscard]] Html sum_headings();

/// It scrolls sideways where it must, by keyboard too.
[[nodiscard]] Html table(std::string_view label, const Html& headings, const Html& rows);
/// Pairs with an empty value are left out.
[[nodiscard]] Html facts(const std::vector<std::pair<std::string_view, Html>>& pairs);
/// A heading and the text, or nothing if the text is empty.
[[nodiscard]] Html log_block(std::string_view heading, const Json& text);
/// For a paged view at `path`.
[[nodiscard]] Html pager(const Json& view, std::initializer_list<Json> path, Parameters query);

}  // namespace cairn::server::pages
