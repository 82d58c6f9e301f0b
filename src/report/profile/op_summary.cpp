#include <fmt/core.h>

#include "base/text.h"
#include "report/profile/analysis.h"
#include "report/profile/outputs.h"
#include "report/summary.h"

namespace cairn::report::profile {
namespace {

constexpr const char* kUnknown = "N/A";

using Cells = std::vector<std::pair<std::string, std::string>>;

/// Each column's name, and its value for this launch. All but the last are msprof's, in its order.
Cells cells_of(const emu::profile::ListedLaunch& launch, std::size_t number, const Chip& chip) {
  const auto decimal = [](double value) { return fmt::format("{:.3f}", value); };
  Cells cells = {{"Device_id", "0"},
                 {"Model ID", kUnknown},
                 {"Task ID", std::to_string(number)},
                 {"Stream ID", kUnknown},
                 {"Op Name", csv_cell(launch.kernel)},
                 {"OP Type", launch.builtin ? "builtin" : kUnknown},
                 {"OP State", kUnknown},
                 {"Task Type", "AI_VECTOR_CORE"},
                 {"Task Start Time(us)", decimal(launch.start_us)},
                 {"Task Duration(us)", launch.completed ? decimal(launch.time_us) : kUnknown},
                 {"Task Wait Time(us)", kUnknown},
                 {"Block Num", std::to_string(launch.blocks)},
                 {"Mix Block Num", "0"}};
  const auto add_all = [&](std::initializer_list<const char*> names, const char* value) {
    for (const char* name : names) cells.emplace_back(name, value);
  };
  add_all({"HF32 Eligible", "Input Shapes", "Input Data Types", "Input Formats", "Output Shapes", "Output Data Types",
           "Output Formats", "Context ID"},
          kUnknown);
  add_all({"aicore_time(us)", "aic_total_cycles", "aic_mac_time(us)", "aic_mac_ratio", "aic_scalar_time(us)",
           "aic_scalar_ratio", "aic_mte1_time(us)", "aic_mte1_ratio", "aic_mte2_time(us)", "aic_mte2_ratio",
           "aic_fixpipe_time(us)", "aic_fixpipe_ratio", "aic_icache_miss_rate"},
          "0");

  const auto if_known = [&](const std::string& value) { return launch.mean_core_us > 0 ? value : kUnknown; };
  const double cycles = launch.mean_core_us * static_cast<double>(launch.cores) * chip.clock_hz * 1e-6;
  cells.emplace_back("aiv_time(us)", if_known(decimal(launch.mean_core_us)));
  cells.emplace_back("aiv_total_cycles", if_known(fmt::format("{:.0f}", cycles)));
  for (const Lane lane : {Lane::kVector, Lane::kScalar, Lane::kMte2, Lane::kMte3}) {
    const std::string stem = fmt::format("aiv_{}_", lane == Lane::kVector ? "vec" : name_of(lane));
    const double busy_us = launch.busy_us.at(index_of(lane));
    cells.emplace_back(stem + "time(us)", decimal(busy_us));
    cells.emplace_back(stem + "ratio", if_known(decimal(share(busy_us, launch.mean_core_us))));
  }
  cells.insert(cells.end(),
               {{"aiv_icache_miss_rate", kUnknown}, {"cube_utilization(%)", "0"}, {"Time Kind", "modelled"}});
  return cells;
}

std::string join_row(const Cells& cells, std::string Cells::value_type::* part) {
  std::string row;
  for (const auto& cell : cells) row += cell.*part + ',';
  row.back() = '\n';
  return row;
}

}  // namespace

std::string csv_cell(std::string_view text) {
  // Where the separator is a semicolon or a tab, a spreadsheet starts a cell after each, quoted or not.
  std::string cell;
  bool may_start_cell = true;
  for (const char c : replace_all(replace_all(printable(text), "\n", " "), "\t", " ")) {
    if (may_start_cell && std::string_view("=+-@").find(c) != std::string_view::npos) cell += '\'';
    may_start_cell = c == ';' || (may_start_cell && (c == ' ' || c == '"'));
    cell += c;
  }
  return cell.find_first_of(",\";") == std::string::npos ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

std::string render_op_summary(const eval::ProfiledRun& run) {
  std::string text = join_row(cells_of({}, 0, run.chip), &Cells::value_type::first);
  for (std::size_t number = 0; number < run.profile.launches.size(); ++number) {
    text += join_row(cells_of(run.profile.launches[number], number, run.chip), &Cells::value_type::second);
  }
  return text;
}

}  // namespace cairn::report::profile
