// What Cairn's pages share: their look, and text made safe for them.
#pragma once

#include <string>
#include <string_view>

#include "report/table.h"
#include "report/text.h"

namespace cairn::report::html {

/// The page up to its <h1>. `style` is added to the common style sheet. The page can load nothing from outside.
[[nodiscard]] std::string head(std::string_view title, std::string_view style, bool has_script);

/// For text, and for an attribute's value in double quotes.
[[nodiscard]] std::string escape(std::string_view text);

[[nodiscard]] std::string table(const Table& table);
[[nodiscard]] std::string preformatted(std::string_view text);

}  // namespace cairn::report::html
