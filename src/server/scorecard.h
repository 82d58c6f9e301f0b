// What is kept of an evaluation. This is where hidden cases are parted from what authors may see.
#pragma once

#include "eval/result.h"
#include "store/submissions.h"

namespace cairn::server {

/// Hidden cases enter only each operator's sums, and its list for the admin. `suite` is what the run covered, and
/// `micro` names the operators of the micro suite.
[[nodiscard]] store::Scorecard make_scorecard(const eval::RunResult& run, const std::string& suite,
                                              const std::vector<std::string>& micro);

/// On its way from the judge's process to the server's.
[[nodiscard]] Json to_json(const store::Scorecard& card);
[[nodiscard]] store::Scorecard scorecard_from_json(const Json& sent);

}  // namespace cairn::server
