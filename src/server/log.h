// The server's log, on its standard error. It is for the host, and may tell of hidden cases.
#pragma once

#include <cstdio>

#include "base/text.h"
#include "eval/result.h"
#include "report/summary.h"

namespace cairn::server {

/// One dated line, whatever the text holds. A log that cannot be written stops nothing.
inline void log(std::string_view text) {
  const std::string line = eval::timestamp_now() + " " + replace_all(report::printable(text), "\n", " | ") + "\n";
  std::fputs(line.c_str(), stderr);
}

}  // namespace cairn::server
