// What the host asks of a leaderboard.
#pragma once

#include "eval/archive.h"
#include "eval/settings.h"
#include "store/submissions.h"

namespace cairn::server {

struct Settings {
  fs::path data = "cairn-data";
  std::string host = "127.0.0.1";
  int port = 8080;
  std::string title = "Cairn leaderboard";
  std::string season;  ///< A new one starts a new board, with other hidden cases.

  eval::Settings evaluation;       ///< But for the submission, the chip, the seeds and the folders.
  std::vector<std::string> chips;  ///< Names or files. The first is the usual one.
  unsigned jobs = 1;               ///< Submissions at once.
  double submission_timeout_seconds = 12 * 3600;

  store::Quotas quotas = {.daily = 20, .unfinished = 5, .queue = 1000};
  std::uint64_t most_upload_bytes = 64 * kMiB;
  eval::ArchiveLimits archive = {.bytes = 256 * kMiB};
  std::int64_t requests_a_minute = 600;  ///< From one address. 0: any number.
  bool is_behind_proxy = false;
  std::uint64_t least_free_bytes = 256 * kMiB;
};

}  // namespace cairn::server
