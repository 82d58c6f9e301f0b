#include "task/task.h"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::task {

std::string ValueRange::text() const {
  switch (kind) {
    case Kind::kInteger:
      return fmt::format("[{}, {}]", integer_low, integer_high);
    case Kind::kUniform:
      return fmt::format("[{}, {}]", low, high);
    case Kind::kUnit:
      return "[-1, 1]";
    case Kind::kInfinities:
      return "[-inf, inf]";
    case Kind::kNans:
      return "[nan, nan]";
  }
  return "";
}

std::string_view anchor_source_name(AnchorSource source) {
  switch (source) {
    case AnchorSource::kNone:
      return "none";
    case AnchorSource::kPublished:
      return "published";
    case AnchorSource::kMeasured:
      return "measured";
    case AnchorSource::kCapped:
      return "capped-or-fallback";
    case AnchorSource::kModelled:
      return "modelled";
  }
  return "";
}

double baseline_cap_us(double t_hw_us) { return std::max(10 * t_hw_us, 10.0); }

std::vector<InputTensor> Case::tensors() const {
  std::vector<InputTensor> all;
  for (const Input& input : inputs) all.insert(all.end(), input.tensors.begin(), input.tensors.end());
  return all;
}

std::uint64_t Case::input_bytes() const {
  std::uint64_t bytes = 0;
  for (const InputTensor& tensor : tensors()) bytes += tensor.type.bytes();
  return bytes;
}

std::string Task::case_name(const Case& of) const {
  return fmt::format("{}_{}", rel_path == "." ? folder.filename().string() : rel_path, of.id);
}

}  // namespace cairn::task
