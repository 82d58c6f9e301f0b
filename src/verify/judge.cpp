#include "verify/judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "verify/cann_bench.h"
#include "verify/cannbot.h"
#include "verify/diagnose.h"
#include "verify/float_scan.h"
#include "verify/indices.h"
#include "verify/strict.h"

namespace cairn::verify {
namespace {

using Findings = std::map<Standard, Finding>;

bool is_cannbot(Standard standard) { return standard == Standard::kCannbot || standard == Standard::kCannbotV2; }

Rulings for_every_standard(Standard chosen, const Ruling& ruling) {
  return {{Standard::kStrict, ruling}, {Standard::kCannBench, ruling}, {chosen, ruling}};
}

void fail_unless_failed(Ruling& ruling, const Ruling& failure) {
  if (ruling.passed()) ruling = failure;
}

Ruling check_counts(const Case& shown) {
  const std::size_t expected = shown.golden_count.value_or(shown.outputs.size());
  if (const std::size_t returned = shown.actual_count.value_or(shown.outputs.size()); returned != expected) {
    return wrong_structure(fmt::format("returned {} outputs, not {}", returned, expected));
  }
  if (shown.native_count.value_or(expected) != expected) {
    return wrong_structure(fmt::format("the task's native reference has {} outputs, but its golden has {}",
                                       *shown.native_count, expected));
  }
  return {};
}

Ruling check_layout(const Output& output) {
  if (output.actual->shape != output.golden->shape) {
    return wrong_structure(
        fmt::format("the shape is {}, not {}", format_shape(output.actual->shape), format_shape(output.golden->shape)));
  }
  return output.contiguous ? Ruling{} : wrong_structure("the tensor is not contiguous");
}

/// Strict only.
Ruling check_dtype_and_storage(const Output& output) {
  const DType dtype = output.actual->dtype;
  std::vector<DType> allowed = output.declared_dtypes;
  if (output.native) {
    allowed = {output.native->dtype};
  } else if (!is_floating(output.golden->dtype)) {
    allowed = {output.golden->dtype};
  } else if (!is_floating(dtype)) {
    return wrong_structure(fmt::format("the dtype is {}, not a floating one", dtype_name(dtype)));
  }
  if (!allowed.empty() && std::ranges::find(allowed, dtype) == allowed.end()) {
    std::vector<std::string> names(allowed.size());
    std::ranges::transform(allowed, names.begin(), dtype_name);
    return wrong_structure(fmt::format("the dtype is {}, not {}", dtype_name(dtype), join(names, " or ")));
  }
  return output.aliases_input ? wrong_structure("the tensor shares storage with an input") : Ruling{};
}

/// One pass over the values serves every standard.
Findings judge_values(const Case& shown, const Operands& operands, const Limits& limits, Standard chosen,
                      Statistics& statistics) {
  const DType dtype = operands.actual.dtype;
  std::optional<CannbotRule> cannbot;
  if (is_cannbot(chosen)) cannbot.emplace(shown, operands, chosen == Standard::kCannbotV2);
  statistics.total_count = operands.actual.elements();

  Findings findings;
  Finding& official = findings[Standard::kCannBench];
  Finding& strict = findings[Standard::kStrict];
  std::optional<IntegerTally> integers;
  std::optional<CannbotTally> floats;
  if (is_integer(dtype)) {
    integers = scan_integers(operands.actual, operands.golden, limits.threshold);
    official = cann_bench_integers(*integers, limits.threshold, statistics);
    strict = strict_integers(official, operands, *integers, limits.threshold);
  } else if (limits.threshold == 0 && element_bytes(dtype) > 1) {
    strict = official = cann_bench_bits(count_different_bits(operands.actual, operands.golden), statistics);
  } else if (limits.threshold > 0 && identical(operands.actual, operands.golden)) {
    integers.emplace();
    if (cannbot && cannbot->shared_limits()) floats.emplace();
  } else {
    const auto shared = cannbot ? cannbot->shared_limits() : std::nullopt;
    const FloatTally tally = scan_floats(operands, limits, shared);
    official = cann_bench_floats(tally, limits, statistics);
    strict = strict_floats(official, operands, tally, limits);
    if (shared) floats = tally.cannbot;
  }
  if (cannbot) findings[chosen] = cannbot->judge(floats ? &*floats : nullptr, integers ? &*integers : nullptr);
  return findings;
}

void compare_output(const Case& shown, const Output& output, const Limits& limits, Standard chosen,
                    OutputVerdict& verdict) {
  const bool has_native = output.native && output.native->shape == output.golden->shape;
  const Operands operands{*output.actual, *output.golden, has_native ? &*output.native : nullptr};
  const Findings findings = judge_values(shown, operands, limits, chosen, verdict.statistics);
  for (const auto& [standard, finding] : findings) verdict.rulings[standard] = finding.ruling;

  if (!findings.at(chosen).tolerance) return;
  // Strict fails whatever the official rule fails, and its tolerance tells faults from noise.
  const auto& tolerance = findings.at(chosen == Standard::kCannBench ? Standard::kStrict : chosen).tolerance;
  verdict.diagnosis = diagnose(operands, *tolerance, shown.blocks);
}

OutputVerdict judge_output(const Case& shown, const Output& output, Standard chosen) {
  OutputVerdict verdict{.name = output.name, .rulings = for_every_standard(chosen, {})};
  if (!output.actual) {
    if (output.golden) verdict.rulings = for_every_standard(chosen, wrong_structure("the output is None"));
    verdict.rulings[Standard::kCannBench] = {};
    return verdict;
  }
  verdict.dtype = output.actual->dtype;
  if (!output.golden) return verdict;

  const auto override = shown.thresholds.find(*verdict.dtype);
  const Limits limits =
      override != shown.thresholds.end() ? limits_of(*verdict.dtype, override->second) : limits_of(*verdict.dtype);
  verdict.threshold = limits.threshold;
  verdict.compared = output.compare;
  if (const Ruling layout = check_layout(output); !layout.passed()) {
    verdict.rulings = for_every_standard(chosen, layout);
    if (!output.compare) verdict.rulings[Standard::kCannBench] = {};
    return verdict;
  }

  if (output.compare) {
    compare_output(shown, output, limits, chosen, verdict);
  } else if (!output.index_rule) {
    verdict.rulings[Standard::kStrict] = check_plausible(*output.actual, *output.golden);
  }
  if (const Ruling typed = check_dtype_and_storage(output); !typed.passed()) verdict.rulings[Standard::kStrict] = typed;
  return verdict;
}

void apply_index_rule(const Case& shown, const Output& output, Rulings& rulings) {
  const IndexRule& rule = *output.index_rule;
  const bool follows_golden = rule.target == IndexRule::Target::kGolden;
  if (follows_golden && !output.golden) return;
  const TensorView* values = nullptr;
  if (rule.target == IndexRule::Target::kValueOutput) {
    if (rule.value_output >= shown.outputs.size()) {
      throw InputError(fmt::format("index_gather of '{}' names a value output that the task lacks", output.name));
    }
    const Output& paired = shown.outputs[rule.value_output];
    if (paired.actual && paired.contiguous) values = &*paired.actual;
  }
  // Indices that are not contiguous cannot be read, so no standard can accept them.
  const Ruling official = !output.actual       ? wrong_values("the indices are None")
                          : !output.contiguous ? wrong_structure("the tensor is not contiguous")
                          : follows_golden     ? check_indices_like_golden(rule, *output.actual, *output.golden)
                                               : check_indices(rule, *output.actual, values);
  for (auto& [standard, ruling] : rulings) fail_unless_failed(ruling, official);
  if (Ruling& strict = rulings[Standard::kStrict]; strict.passed() && output.golden) {
    strict = check_index_order(rule, *output.actual, *output.golden);
  }
}

/// The first failure of structure, else the first of any kind.
Ruling ruling_on_case(const std::vector<OutputVerdict>& outputs, Standard standard) {
  Ruling result;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Ruling& ruling = outputs[index].rulings.at(standard);
    if (ruling.passed() || ruling.failure == result.failure) continue;
    result = {ruling.failure, label_of_output(outputs[index].name, index) + ": " + ruling.message};
    if (result.failure == FailureType::kCompileRuntimeError) break;
  }
  return result;
}

void add_region(RegionCounts& total, const RegionCounts& region) {
  total = {total.total + region.total, total.errors + region.errors, total.native_errors + region.native_errors,
           total.passed && region.passed};
}

Statistics statistics_of_case(const std::vector<OutputVerdict>& outputs) {
  Statistics total;
  for (const OutputVerdict& output : outputs) {
    const Statistics& one = output.statistics;
    total.mere += one.mere * one.total_count;
    total.mean_diff += one.mean_diff * one.total_count;
    total.mare = std::max(total.mare, one.mare);
    total.max_diff = std::max(total.max_diff, one.max_diff);
    total.mismatch_count += one.mismatch_count;
    total.total_count += one.total_count;
    add_region(total.small, one.small);
    add_region(total.cancellation, one.cancellation);
    add_region(total.normal, one.normal);
  }
  if (total.total_count > 0) {
    total.mere /= total.total_count;
    total.mean_diff /= total.total_count;
  }
  return total;
}

}  // namespace

Verdict judge_case(const Case& shown, Standard standard) {
  const Ruling counts = check_counts(shown);
  Verdict verdict{standard, for_every_standard(standard, counts)};
  if (!counts.passed()) return verdict;

  for (const Output& output : shown.outputs) {
    verdict.outputs.push_back(judge_output(shown, output, standard));
    if (output.index_rule) apply_index_rule(shown, output, verdict.outputs.back().rulings);
  }
  for (auto& [each, ruling] : verdict.rulings) ruling = ruling_on_case(verdict.outputs, each);
  verdict.statistics = statistics_of_case(verdict.outputs);
  return verdict;
}

}  // namespace cairn::verify
