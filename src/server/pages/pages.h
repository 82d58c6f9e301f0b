// The leaderboard's pages, each a whole document. They throw Refusal as the views under them do.
#pragma once

#include "server/site.h"

namespace cairn::server::pages {

[[nodiscard]] std::string ranking(const Call& call);
[[nodiscard]] std::string comparison(const Call& call);
[[nodiscard]] std::string submissions(const Call& call);
[[nodiscard]] std::string submission(const Call& call);
[[nodiscard]] std::string operator_cases(const Call& call);
[[nodiscard]] std::string one_case(const Call& call);
[[nodiscard]] std::string tasks(const Call& call);
[[nodiscard]] std::string task(const Call& call);

// These two never touch the database, so they can tell of its failure.
/// With the `problem` of the request that it was sent in, and that request's fields but the token.
[[nodiscard]] std::string form(const Site& site, const http::Request& request, std::string_view problem);
[[nodiscard]] std::string refusal(const Site& site, const Refusal& refusal);

}  // namespace cairn::server::pages
