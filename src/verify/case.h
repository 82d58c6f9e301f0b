// What the judge is shown of one case. Views may be unaligned, and must outlive the call to judge_case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tensor/tensor.h"
#include "verify/standard.h"

namespace cairn::verify {

/// A task's `index_gather`, resolved: the output holds indices along `dim` of `input`.
struct IndexRule {
  enum class Target : std::uint8_t { kValueOutput, kMaximum, kMinimum, kGolden };

  Target target = Target::kValueOutput;  ///< What the indexed elements must equal.
  TensorView input;
  std::int64_t dim = 0;          ///< Counts from the end if negative.
  bool keepdim = false;          ///< For kMaximum and kMinimum.
  std::size_t value_output = 0;  ///< For kValueOutput: a position in Case::outputs.
};

/// One position of the result, after lists are flattened.
struct Output {
  std::string name;
  std::optional<TensorView> actual;  ///< Absent: None. Its bytes are not read unless it is contiguous.
  bool contiguous = true;
  bool aliases_input = false;        ///< `actual` shares storage with an input. Only strict objects.
  std::optional<TensorView> golden;  ///< Any dtype; float64 and float32 give the same verdict on narrower outputs.
  std::optional<TensorView> native;  ///< The reference run at the inputs' own precision.
  bool compare = true;
  std::optional<IndexRule> index_rule;
  std::vector<DType> declared_dtypes;  ///< Empty allows any.
};

struct Case {
  std::vector<Output> outputs;
  /// How many outputs each side returned. Absent: outputs.size(). If they differ, `outputs` is not read.
  std::optional<std::size_t> actual_count;
  std::optional<std::size_t> golden_count;
  std::optional<std::size_t> native_count;  ///< Leave absent if there is no native.

  std::map<DType, double> thresholds;  ///< The task's overrides, by output dtype.
  std::vector<DType> input_dtypes;     ///< Of the plain tensor inputs, or of list members if there are none.
  bool non_compute = false;            ///< The operator only moves or casts data: cannbot compares bits.
  std::uint32_t blocks = 0;            ///< Blocks of the launch, or 0 if unknown. Only sharpens a diagnosis.
};

}  // namespace cairn::verify
