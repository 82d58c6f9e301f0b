#include "chip/chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>

#include "base/error.h"
#include "base/installation.h"
#include "base/json_schema.h"
#include "base/text.h"

namespace cairn {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kMaxBases = 4;

constexpr std::array<const char*, kVectorClasses> kVectorClassNames = {
    "one_source", "two_source",   "exp",    "div",          "cast",        "multiply_add", "reduce_repeat",
    "sum_repeat", "reduce_block", "gather", "gather_block", "gather_mask", "transpose",    "sort"};

/// Where a parameter goes, and the values that the emulator can work with.
struct Parameter {
  double* real = nullptr;
  std::uint64_t* whole = nullptr;
  double low = 0;
  double high = 0;
  bool is_set = false;
  bool is_for_limits = false;
  bool is_power_of_two = false;
};

using Parameters = std::map<std::string, Parameter>;

Parameters parameters_of(Chip& chip) {
  Parameters all;
  const auto count = [&](const char* name, std::uint64_t& to, double low, double high) {
    all[name] = {nullptr, &to, low, high};
  };
  const auto power_of_two = [&](const char* name, std::uint64_t& to, double low, double high) {
    count(name, to, low, high);
    all[name].is_power_of_two = true;
  };
  const auto size = [&](const char* name, std::uint64_t& to) { count(name, to, 1, 1e15); };
  const auto rate = [&](const char* name, double& to) { all[name] = {&to, nullptr, 1e8, 1e18}; };
  const auto cycles = [&](const std::string& name, double& to) { all[name] = {&to, nullptr, 0, 1e5}; };
  const auto seconds = [&](const char* name, double& to) { all[name] = {&to, nullptr, 0, 1}; };
  const auto width = [&](const char* name, double& to) { all[name] = {&to, nullptr, 1, 1e5}; };
  const auto share = [&](const char* name, double& to) { all[name] = {&to, nullptr, 0.01, 1}; };

  count("cube_cores", chip.cube_cores, 1, 1024);
  count("vector_cores", chip.vector_cores, 1, 1024);
  all["clock_hz"] = {&chip.clock_hz, nullptr, 1e7, 1e11};
  size("hbm_bytes", chip.hbm_bytes);
  size("l2_bytes", chip.l2_bytes);
  count("l0c_bytes", chip.l0c_bytes, 1, 16 * kMiB);
  rate("hbm_bytes_per_second", chip.hbm_bytes_per_second);
  seconds("launch_seconds", chip.launch_seconds);
  Peaks& peaks = chip.peaks;
  rate("limit_bytes_per_second", peaks.read_bytes_per_second);
  rate("limit_vector_ops_per_second", peaks.vector_steps_per_second);
  width("limit_least_read_bytes", peaks.least_read_bytes);
  rate("peak_hbm_bytes_per_second", peaks.hbm_bytes_per_second);
  rate("peak_l2_bytes_per_second", peaks.l2_bytes_per_second);
  width("cube_depth_8bit", peaks.cube_depth_8bit);
  width("cube_depth_16bit", peaks.cube_depth_16bit);
  width("cube_depth_hf32", peaks.cube_depth_hf32);
  width("cube_depth_32bit", peaks.cube_depth_32bit);
  width("l0a_bytes_per_cycle", peaks.l0a_bytes_per_cycle);
  width("l0b_bytes_per_cycle", peaks.l0b_bytes_per_cycle);
  width("fixpipe_elements_per_cycle", peaks.fixpipe_elements_per_cycle);
  seconds("operator_seconds", peaks.operator_seconds);
  share("operator_vector_efficiency", peaks.operator_vector_efficiency);
  share("operator_cube_efficiency", peaks.operator_cube_efficiency);
  share("operator_l2_efficiency", peaks.operator_l2_efficiency);
  cycles("irregular_element_cycles", peaks.irregular_element_cycles);
  for (auto& entry : all) entry.second.is_for_limits = true;

  count("ub_bytes", chip.ub_bytes, 32 * kKiB, 16 * kMiB);
  count("l1_bytes", chip.l1_bytes, 32 * kKiB, 64 * kMiB);
  count("auto_sync", chip.auto_sync, 0, 1);
  count("l0a_bytes", chip.l0a_bytes, 1, 16 * kMiB);
  count("l0b_bytes", chip.l0b_bytes, 1, 16 * kMiB);
  count("bias_table_bytes", chip.bias_table_bytes, 1, 16 * kMiB);
  count("fixpipe_buffer_bytes", chip.fixpipe_buffer_bytes, 1, 16 * kMiB);
  count("reserved_bytes", chip.reserved_bytes, 0, 16 * kKiB);
  share("hbm_write_efficiency", chip.hbm_write_efficiency);
  all["hbm_latency_seconds"] = {&chip.hbm_latency_seconds, nullptr, 0, 1e-4};
  width("uncached_burst_bytes", chip.uncached_burst_bytes);
  rate("l2_bytes_per_second", chip.l2_bytes_per_second);
  share("l2_usable_share", chip.l2_usable_share);
  power_of_two("l2_sector_bytes", chip.l2_sector_bytes, 32, 4096);
  power_of_two("gm_line_bytes", chip.gm_line_bytes, 32, 4096);
  share("misaligned_copy_efficiency", chip.misaligned_copy_efficiency);
  share("same_address_efficiency", chip.same_address_efficiency);
  width("core_read_bytes_per_cycle", chip.core_read_bytes_per_cycle);
  width("core_write_bytes_per_cycle", chip.core_write_bytes_per_cycle);
  cycles("read_latency_cycles", chip.read_latency_cycles);
  cycles("write_latency_cycles", chip.write_latency_cycles);
  cycles("copy_issue_cycles", chip.copy_issue_cycles);
  cycles("copy_row_cycles", chip.copy_row_cycles);
  power_of_two("ub_bank_groups", chip.ub_bank_groups, 8, 32);
  count("ub_banks_per_group", chip.ub_banks_per_group, 1, 16);
  cycles("vector_issue_cycles", chip.vector_issue_cycles);
  for (std::size_t i = 0; i < kVectorClasses; ++i) {
    cycles(fmt::format("{}_16bit_cycles", kVectorClassNames[i]), chip.vector_repeat_cycles[i].narrow);
    cycles(fmt::format("{}_32bit_cycles", kVectorClassNames[i]), chip.vector_repeat_cycles[i].wide);
  }
  cycles("scalar_issue_cycles", chip.scalar_issue_cycles);
  cycles("scalar_vector_cycles", chip.scalar_vector_cycles);
  cycles("scalar_copy_cycles", chip.scalar_copy_cycles);
  cycles("scalar_queue_cycles", chip.scalar_queue_cycles);
  cycles("scalar_read_cycles", chip.scalar_read_cycles);
  cycles("scalar_write_cycles", chip.scalar_write_cycles);
  cycles("scalar_cached_cycles", chip.scalar_cached_cycles);
  cycles("scalar_simple_cycles", chip.scalar_simple_cycles);
  cycles("scalar_floating_cycles", chip.scalar_floating_cycles);
  cycles("scalar_divide_cycles", chip.scalar_divide_cycles);
  cycles("scalar_branch_cycles", chip.scalar_branch_cycles);
  cycles("scalar_library_cycles", chip.scalar_library_cycles);
  cycles("flag_latency_cycles", chip.flag_latency_cycles);
  count("pipe_queue_depth", chip.pipe_queue_depth, 1, 1024);
  seconds("block_setup_seconds", chip.block_setup_seconds);
  seconds("launch_seconds_per_core", chip.launch_seconds_per_core);
  seconds("sync_all_seconds", chip.sync_all_seconds);
  width("cube_read_bytes_per_cycle", chip.cube_read_bytes_per_cycle);
  width("cube_write_bytes_per_cycle", chip.cube_write_bytes_per_cycle);
  cycles("cube_read_latency_cycles", chip.cube_read_latency_cycles);
  cycles("cube_row_cycles", chip.cube_row_cycles);
  all["nz_row_bytes"] = {&chip.nz_row_bytes, nullptr, 0, 1e5};
  share("misaligned_nz_efficiency", chip.misaligned_nz_efficiency);
  share("cube_same_address_efficiency", chip.cube_same_address_efficiency);
  cycles("mmad_issue_cycles", chip.mmad_issue_cycles);
  cycles("mmad_latency_cycles", chip.mmad_latency_cycles);
  cycles("load_issue_cycles", chip.load_issue_cycles);
  width("table_bytes_per_cycle", chip.table_bytes_per_cycle);
  cycles("scalar_cube_cycles", chip.scalar_cube_cycles);
  cycles("matmul_call_cycles", chip.matmul.call_cycles);
  cycles("matmul_tile_cycles", chip.matmul.tile_cycles);
  cycles("matmul_step_cycles", chip.matmul.step_cycles);
  cycles("matmul_load_cycles", chip.matmul.load_cycles);
  share("matmul_constant_share", chip.matmul.constant_share);
  cycles("matmul_message_cycles", chip.matmul.message_cycles);
  seconds("cross_core_seconds", chip.cross_core_seconds);
  return all;
}

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
  throw InputError(fmt::format("{}: {}", file.string(), cause));
}

std::string text_field(const fs::path& file, const Json& object, const char* key, const std::string& owner = "") {
  if (!object.contains(key) || !object[key].is_string() || object[key].get<std::string>().empty()) {
    refuse(file, fmt::format("{}\"{}\" must be given, as text", owner, key));
  }
  return object[key];
}

void set_parameter(const fs::path& file, const std::string& name, const Json& entry, Parameters& parameters) {
  const auto found = parameters.find(name);
  if (found == parameters.end()) {
    std::vector<std::string> names;
    for (const auto& known : parameters) names.push_back(known.first);
    refuse(file, fmt::format("there is no parameter \"{}\". {}", name, suggest_name(name, names)));
  }
  Parameter& parameter = found->second;
  const double value = entry.contains("value") && entry["value"].is_number() ? entry["value"].get<double>() : -1;
  if (value < parameter.low || value > parameter.high || (parameter.whole != nullptr && value != std::floor(value))) {
    refuse(file, fmt::format("{}: \"value\" must be a {}number from {} to {}", name,
                             parameter.whole != nullptr ? "whole " : "", parameter.low, parameter.high));
  }
  if (parameter.is_power_of_two && !std::has_single_bit(static_cast<std::uint64_t>(value))) {
    refuse(file, fmt::format("{}: \"value\" must be a power of two", name));
  }
  text_field(file, entry, "source", name + ": ");
  if (parameter.whole != nullptr) {
    *parameter.whole = static_cast<std::uint64_t>(value);
  } else {
    *parameter.real = value;
  }
  parameter.is_set = true;
}

/// A relative path starts from `folder`.
fs::path find_chip_file(std::string_view name_or_path, const fs::path& folder) {
  const std::string lower = to_lower(trim(name_or_path));
  if (lower.ends_with(".json") || lower.find('/') != std::string::npos) return folder / name_or_path;
  const std::vector<std::string> names = chip_names();
  std::string bare = lower.starts_with("ascend") ? lower.substr(6) : lower;
  if (bare == "910_93") bare = "910c";  // The toolkit's name for it.
  for (const std::string& name : names) {
    if (to_lower(name) == bare) return installation_root() / "chips" / (name + ".json");
  }
  throw InputError(fmt::format("There is no chip \"{}\". Give one of {}, or the path of a chip file.", name_or_path,
                               join(names, ", ")));
}

void apply_file(const fs::path& file, int bases, Chip& chip, Parameters& parameters) {
  const Json root = read_json(file);
  if (!root.contains("version") || root["version"] != kFormatVersion) {
    refuse(file, fmt::format("\"version\" must be {}", kFormatVersion));
  }
  if (root.contains("extends")) {
    if (bases == kMaxBases) refuse(file, fmt::format("\"extends\" leads through more than {} files", kMaxBases));
    apply_file(find_chip_file(text_field(file, root, "extends"), file.parent_path()), bases + 1, chip, parameters);
  }
  chip.name = text_field(file, root, "name");
  chip.soc_name = text_field(file, root, "soc_name");
  chip.anchor_label = text_field(file, root, "anchor_label");
  if (root.contains("limits_only")) {
    if (!root["limits_only"].is_boolean()) refuse(file, "\"limits_only\" must be true or false");
    chip.is_emulated = root["limits_only"] == false;
  }
  if (!root.contains("parameters") || !root["parameters"].is_object()) refuse(file, "\"parameters\" must be an object");
  for (const auto& [name, entry] : root["parameters"].items()) set_parameter(file, name, entry, parameters);
}

}  // namespace

Chip load_chip(std::string_view name_or_path) {
  const fs::path file = find_chip_file(name_or_path, {});
  Chip chip;
  Parameters parameters = parameters_of(chip);
  apply_file(file, 0, chip, parameters);
  for (const auto& [name, parameter] : parameters) {
    if (!parameter.is_set && (chip.is_emulated || parameter.is_for_limits)) {
      refuse(file, fmt::format("the parameter \"{}\" is missing", name));
    }
  }
  return chip;
}

void require_emulated(const Chip& chip) {
  if (chip.is_emulated) return;
  throw NotSupportedError(fmt::format(
      "not supported by Cairn: emulating the {0}. That chip is for limits only: cairn tasks limits --chip {0}",
      chip.name));
}

Chip chip_from_environment() {
  const char* setting = std::getenv("CAIRN_CHIP");
  Chip chip = load_chip(setting != nullptr && *setting != '\0' ? setting : kDefaultChip);
  require_emulated(chip);
  return chip;
}

std::vector<std::string> chip_names() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(installation_root() / "chips", ignored)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace cairn
