// What can be read, as the JSON of docs/server-api.md. The pages and the CSV files show these same documents.
// Each throws Refusal for a bad parameter, or for a thing that does not exist.
#pragma once

#include "server/site.h"

namespace cairn::server::views {

inline constexpr std::int64_t kUsualPageSize = 50;

[[nodiscard]] Json server(const Call& call);
[[nodiscard]] Json boards(const Call& call);

/// `per_page` is for a request that gives none.
[[nodiscard]] Json ranking(const Call& call, std::int64_t per_page = kUsualPageSize);

[[nodiscard]] Json submissions(const Call& call);
[[nodiscard]] Json submission(const Site& site, const std::string& id);

/// The public cases. `submission` is that document.
[[nodiscard]] Json operator_cases(const Site& site, const Json& submission, const std::string& name);
[[nodiscard]] Json one_case(const Json& operator_cases, const std::string& number);

[[nodiscard]] Json tasks(const Call& call);
[[nodiscard]] Json task(const Call& call);

/// A whole number from `least` to `most`.
[[nodiscard]] std::int64_t parse_number(std::string_view name, std::string_view text, std::int64_t least,
                                        std::int64_t most);

/// `given`, or the first of `offered` if that is empty.
[[nodiscard]] std::string choose(std::string_view name, const std::string& given,
                                 const std::vector<std::string>& offered);

}  // namespace cairn::server::views
