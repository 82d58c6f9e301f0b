#include "eval/silicon/measurement.h"

#include "eval/silicon/statistics.h"

namespace cairn::eval::silicon {
namespace {

Json timing_to_json(const Timing& timing) {
  return {{"median_us", timing.median_us()},    {"spread", spread(timing.samples_us)},
          {"samples_us", timing.samples_us},    {"kernel_us", timing.kernel_us},
          {"launches", timing.launches},        {"streams", timing.streams},
          {"cold_cache", timing.is_cache_cold}, {"steady_clocks", timing.are_clocks_steady}};
}

Timing timing_from_json(const Json& saved) {
  return {saved.at("samples_us"), saved.at("kernel_us"),  saved.at("launches"),
          saved.at("streams"),    saved.at("cold_cache"), saved.at("steady_clocks")};
}

Json or_null(double rate) { return rate > 0 ? Json(rate) : Json(); }

}  // namespace

double Timing::median_us() const { return median(samples_us); }

Json to_json(const Measurement& measurement) {
  return {{"device", measurement.device},
          {"submission", timing_to_json(measurement.submission)},
          {"baseline", measurement.baseline ? timing_to_json(*measurement.baseline) : Json()},
          {"baseline_problem", measurement.baseline_problem}};
}

Measurement measurement_from_json(const Json& saved) {
  const Json& baseline = saved.at("baseline");
  return {.device = saved.at("device"),
          .submission = timing_from_json(saved.at("submission")),
          .baseline = baseline.is_null() ? std::nullopt : std::optional(timing_from_json(baseline)),
          .baseline_problem = saved.at("baseline_problem")};
}

Json to_json(const DeviceFacts& facts) {
  return {{"name", facts.name},
          {"indices", facts.indices},
          {"memory_bytes", facts.memory_bytes},
          {"l2_bytes", facts.l2_bytes},
          {"software", facts.software},
          {"rated_bytes_per_second", or_null(facts.rated_bytes_per_second)},
          {"measured_bytes_per_second", or_null(facts.rates.bytes_per_second)},
          {"measured_float16_flops", or_null(facts.rates.narrow_flops)},
          {"measured_float32_flops", or_null(facts.rates.wide_flops)}};
}

DeviceFacts device_facts_from_json(const Json& saved) {
  const auto rate = [&](const char* key) { return saved.at(key).is_null() ? 0.0 : saved[key].get<double>(); };
  return {.name = saved.at("name"),
          .indices = saved.at("indices"),
          .memory_bytes = saved.at("memory_bytes"),
          .l2_bytes = saved.at("l2_bytes"),
          .rated_bytes_per_second = rate("rated_bytes_per_second"),
          .software = saved.at("software"),
          .rates = {rate("measured_bytes_per_second"), rate("measured_float16_flops"), rate("measured_float32_flops")}};
}

}  // namespace cairn::eval::silicon
