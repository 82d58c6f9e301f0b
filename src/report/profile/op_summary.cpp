#include <fmt/core.h>

#include "base/text.h"
#include "report/profile/analysis.h"
#include "report/profile/outputs.h"
#include "report/text.h"

namespace cairn::report::profile {
namespace {

constexpr const char* kUnknown = "N/A";

using Cells = std::vector<std::pair<std::string, std::string>>;

/// Each column's name, and its value for this launch. All but the last are msprof's, in its order.
Cells cells_of(const emu::profile::ListedLaunch& launch, std::size_t number, const Chip& chip) {
  const auto decimal = [](double value) { return fmt::format("{:.3f}", value); };
  const std::uint64_t vector_cores = launch.cores - std::min(launch.cores, launch.cube_cores);
  const bool is_mixed = vector_cores > 0 && launch.cube_cores > 0;
  const char* const type = is_mixed ? "MIX_AIC" : launch.cube_cores > 0 ? "AI_CORE" : "AI_VECTOR_CORE";
  Cells cells = {{"Device_id", "0"},
                 {"Model ID", kUnknown},
                 {"Task ID", std::to_string(number)},
                 {"Stream ID", kUnknown},
                 {"Op Name", csv_cell(launch.kernel)},
                 {"OP Type", launch.builtin ? "builtin" : kUnknown},
                 {"OP State", kUnknown},
                 {"Task Type", type},
                 {"Task Start Time(us)", decimal(launch.start_us)},
                 {"Task Duration(us)", launch.completed ? decimal(launch.time_us) : kUnknown},
                 {"Task Wait Time(us)", kUnknown},
                 {"Block Num", std::to_string(launch.blocks)},
                 {"Mix Block Num", std::to_string(is_mixed ? launch.blocks * vector_cores / launch.cube_cores : 0)}};
  const auto add_all = [&](std::initializer_list<const char*> names, const char* value) {
    for (const char* name : names) cells.emplace_back(name, value);
  };
  add_all({"HF32 Eligible", "Input Shapes", "Input Data Types", "Input Formats", "Output Shapes", "Output Data Types",
           "Output Formats", "Context ID"},
          kUnknown);

  const auto if_known = [&](const std::string& value) { return launch.mean_core_us > 0 ? value : kUnknown; };
  const auto add_kind = [&](const std::string& kind, const char* time_name, double all_us, std::uint64_t cores,
                            std::initializer_list<std::pair<const char*, Lane>> pipes) {
    const double mean_us = share(all_us, static_cast<double>(cores));
    const auto cell = [&](const std::string& value) { return cores > 0 ? value : "0"; };
    cells.emplace_back(time_name, cell(if_known(decimal(mean_us))));
    cells.emplace_back(kind + "_total_cycles", cell(if_known(fmt::format("{:.0f}", all_us * chip.clock_hz * 1e-6))));
    for (const auto& [name, lane] : pipes) {
      const double busy_us = launch.busy_us.at(index_of(lane));
      cells.emplace_back(fmt::format("{}_{}_time(us)", kind, name), cell(decimal(busy_us)));
      cells.emplace_back(fmt::format("{}_{}_ratio", kind, name), cell(if_known(decimal(share(busy_us, mean_us)))));
    }
    cells.emplace_back(kind + "_icache_miss_rate", cell(kUnknown));
  };
  using enum Lane;
  const double cube_us = launch.mean_cube_core_us * static_cast<double>(launch.cube_cores);
  add_kind("aic", "aicore_time(us)", cube_us, launch.cube_cores,
           {{"mac", kCube}, {"scalar", kCubeScalar}, {"mte1", kMte1}, {"mte2", kCubeMte2}, {"fixpipe", kFixpipe}});
  add_kind("aiv", "aiv_time(us)", launch.mean_core_us * static_cast<double>(launch.cores) - cube_us, vector_cores,
           {{"vec", kVector}, {"scalar", kScalar}, {"mte2", kMte2}, {"mte3", kMte3}});
  const double cube_share = share(cube_us, launch.time_us * static_cast<double>(chip.cube_cores));
  cells.emplace_back("cube_utilization(%)", launch.cube_cores > 0 ? decimal(100 * cube_share) : "0");
  cells.emplace_back("Time Kind", "modelled");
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
