// A wrong kernel still gets some elements right by chance, so each pattern asks for most elements, never for all.
#include "verify/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "verify/limits.h"

namespace cairn::verify {
namespace {

using Found = std::optional<Pattern>;

bool fills_half(std::uint64_t wrong, std::uint64_t room) { return 2 * wrong >= room; }

template <class T>
T median(std::vector<T> values) {
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Found find_row_tail(const Evidence& evidence, const TensorType& type) {
  if (type.shape.size() < 2) return {};
  const std::uint64_t columns = type.shape.back();
  const std::uint64_t tail = columns - evidence.least_column;
  if (evidence.least_column == 0 || evidence.extent.end - evidence.extent.begin <= columns ||
      !fills_half(evidence.wrong, tail * (type.elements() / columns))) {
    return {};
  }
  const bool reaches_end = std::ranges::any_of(evidence.runs, [&](const auto& run) { return run.end % columns == 0; });
  if (!reaches_end || (2 * tail > columns && evidence.least_column % 8 != 0)) return {};
  return Pattern{"row_tail", fmt::format("only the last {} of the {} elements of each row are wrong: check how a row's "
                                         "remainder is copied and masked",
                                         tail, columns)};
}

Found find_core_share(const Evidence& evidence, std::uint64_t total, std::uint32_t blocks) {
  if (blocks < 2) return {};
  const auto [begin, end] = evidence.extent;
  const double share = static_cast<double>(total) / blocks;
  // Shares are usually rounded to whole tiles, so neither their length nor their start is exact.
  if (std::abs((end - begin) / share - 1) > 0.25) return {};
  const auto block = std::min<std::uint64_t>(std::llround(static_cast<double>(begin) / (end - begin)), blocks - 1);
  return Pattern{"core_share", fmt::format("only elements [{}, {}) are wrong, about the share of block {} of {}: check "
                                           "that block's offset and length",
                                           begin, end, end == total ? blocks - 1 : block, blocks)};
}

Found find_span(const Evidence& evidence, std::uint64_t total, std::uint32_t blocks) {
  const auto [begin, end] = evidence.extent;
  const std::uint64_t length = end - begin;
  if (!fills_half(evidence.wrong, length) || length * 10 > total * 9) return {};
  if (Found share = find_core_share(evidence, total, blocks)) return share;
  if (total - end <= length / 16) {
    return Pattern{"tail", fmt::format("only the last {} of {} elements are wrong: check the remainder after the last "
                                       "whole tile or core",
                                       total - begin, total)};
  }
  if (evidence.wrong < 4) return {};
  return Pattern{"span", fmt::format("only elements [{}, {}) are wrong: one tile or one core's share", begin, end)};
}

/// Looks for one distance between the ends of most runs, after bridging gaps of up to `bridged` elements.
Found find_period(const Evidence& evidence, std::uint64_t bridged) {
  std::vector<Evidence::Run> runs;
  for (const Evidence::Run& run : evidence.runs) {
    if (!runs.empty() && run.begin - runs.back().end <= bridged) {
      runs.back().end = run.end;
    } else {
      runs.push_back(run);
    }
  }
  if (runs.size() < 3) return {};
  std::map<std::uint64_t, std::size_t> distances;
  std::vector<std::uint64_t> lengths;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    ++distances[runs[i].end - runs[i - 1].end];
    lengths.push_back(runs[i].end - runs[i].begin);
  }
  const auto [period, votes] = *std::ranges::max_element(distances, {}, [](const auto& item) { return item.second; });
  const std::uint64_t length = median(lengths);
  if (votes * 10 < lengths.size() * 7 || (length * 10 > period * 9)) return {};
  const std::string where =
      runs.front().end % period == 0
          ? fmt::format("the last {} of every {} elements", length, period)
          : fmt::format("{} of every {} elements, from element {},", length, period, runs.front().begin);
  return Pattern{"periodic", where + " are wrong: check each tile's length, stride and mask"};
}

Found find_place(const Evidence& evidence, const TensorType& type, std::uint32_t blocks) {
  if (Found found = find_row_tail(evidence, type)) return found;
  if (Found found = find_period(evidence, 0)) return found;
  if (Found found = find_span(evidence, type.elements(), blocks)) return found;
  return find_period(evidence, 8);
}

std::string share_of_wrong(std::uint64_t count, std::uint64_t wrong) {
  return count == wrong ? "the wrong elements" : fmt::format("{} of the {} wrong elements", count, wrong);
}

Found find_fill(const Evidence& evidence) {
  if (fills_half(evidence.poisoned, evidence.wrong)) {
    return Pattern{"never_written", share_of_wrong(evidence.poisoned, evidence.wrong) +
                                        " hold the 0xFF bytes of fresh memory: they were never written, or were "
                                        "copied from memory that was not"};
  }
  if (evidence.zero * 10 < evidence.wrong * 9) return {};
  return Pattern{"zeros", share_of_wrong(evidence.zero, evidence.wrong) + " are zero"};
}

/// True if `predict(expected)` gives nine in ten samples, to within rounding or a tenth of their error.
template <class Predict>
bool explains(const Evidence& evidence, DType dtype, const Predict& predict) {
  const Limits limits = limits_of(dtype);
  const std::size_t explained = std::ranges::count_if(evidence.samples, [&](const Evidence::Sample& sample) {
    const double magnitude = std::max(std::abs(sample.actual), std::abs(sample.expected));
    const double rounding = is_floating(dtype) ? limits.ulp(magnitude) : 0;
    return std::abs(sample.actual - predict(sample.expected)) <=
           std::max(rounding, std::abs(sample.actual - sample.expected) / 10);
  });
  return explained * 10 >= evidence.samples.size() * 9;
}

Found find_affine(const Evidence& evidence, DType dtype) {
  std::vector<double> ratios;
  std::vector<double> offsets;
  for (const auto& [actual, expected] : evidence.samples) {
    if (expected != 0) ratios.push_back(actual / expected);
    offsets.push_back(actual - expected);
  }
  // Errors as small as rounding fit any model.
  if (offsets.size() < 8 || dtype == DType::kBool || explains(evidence, dtype, [](double g) { return g; })) return {};
  if (const double scale = ratios.empty() ? 1 : median(ratios);
      explains(evidence, dtype, [&](double g) { return g * scale; })) {
    return Pattern{"scale",
                   fmt::format("the wrong elements are {:.5g} times the expected values: check the constants", scale)};
  }
  const double offset = median(offsets);
  if (!explains(evidence, dtype, [&](double g) { return g + offset; })) return {};
  return Pattern{"offset", fmt::format("the wrong elements are off by a constant {:+.5g}", offset)};
}

}  // namespace

std::vector<Pattern> find_patterns(const Evidence& evidence, const TensorType& type, std::uint32_t blocks) {
  std::vector<Pattern> patterns;
  if (evidence.wrong == 0) return patterns;
  Found content = find_fill(evidence);
  if (!content) content = find_affine(evidence, type.dtype);
  for (const Found& found : {find_place(evidence, type, blocks), content}) {
    if (found) patterns.push_back(*found);
  }
  return patterns;
}

}  // namespace cairn::verify
