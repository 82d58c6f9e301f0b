// `cairn judge`: one attempt at one submission, in a process of its own, so that its end is never the server's.
#pragma once

#include "server/contest.h"

namespace cairn::server {

/// The judge's first and only message from the server. The archive is the file `archive` in its current folder.
struct Order {
  eval::Settings settings;
  std::vector<std::string> micro;
  Contents contents;  ///< Of the board's tasks.
  eval::ArchiveLimits limits;
  bool is_last_try = false;  ///< Cases that Cairn or its machine failed on then count as 0.
};

[[nodiscard]] Json to_json(const Order& order);

/// Sends {"progress", "ended_cases"} now and then, and at last one of:
///   {"scorecard"};
///   {"rejected": why}, for the author;
///   {"unavailable": why}, if the tasks, the device or the cluster cannot be opened;
///   {"setback": why}, if another attempt may do better. It goes on from the cases that this one saved.
/// Only "progress", "scorecard" and "rejected" may reach the author. It leaves at once if the server does.
void serve_as_judge();

}  // namespace cairn::server
