// CSV for spreadsheets, and metrics for Prometheus.
#pragma once

#include "server/site.h"

namespace cairn::server::exports {

[[nodiscard]] std::string ranking_csv(const Call& call);
/// A row for each public case of a submission.
[[nodiscard]] std::string cases_csv(const Call& call);

/// `replies` counts those since the server started, by status.
[[nodiscard]] std::string metrics(const Site& site, const std::map<int, std::uint64_t>& replies);

}  // namespace cairn::server::exports
