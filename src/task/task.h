// A task and its cases, as read from a folder in the CANN Bench format.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/json.h"
#include "task/schema.h"
#include "tensor/tensor.h"

namespace cairn::task {

/// Holds every value of every integer dtype.
__extension__ using WideInt = __int128;

/// What a tensor's elements are drawn from. Both bounds are inclusive.
struct ValueRange {
  enum class Kind : std::uint8_t {
    kInteger,     ///< Uniform between `integer_low` and `integer_high`; also for bool.
    kUniform,     ///< Uniform between `low` and `high`, clipped to the dtype's finite range.
    kUnit,        ///< Uniform in [-1, 1), drawn as float32.
    kInfinities,  ///< As kUnit, with -inf in the first twentieth of the elements and +inf in the last.
    kNans,        ///< As kUnit, with NaN in about half of the elements.
  };

  Kind kind = Kind::kUniform;
  double low = 0;  ///< As declared, for every kind.
  double high = 1;
  WideInt integer_low = 0;
  WideInt integer_high = 0;

  /// "[-1, 1]", "[-inf, inf]".
  [[nodiscard]] std::string text() const;
};

struct InputTensor {
  TensorType type;
  ValueRange range;
};

struct Input {
  enum class Kind : std::uint8_t {
    kLeftOut,  ///< After the case's last input; not passed at all.
    kNull,     ///< Passed as None.
    kTensor,
    kList,
  };

  std::string name;
  Kind kind = Kind::kLeftOut;
  std::vector<InputTensor> tensors;  ///< One for kTensor, the members of a kList, else none.
};

enum class AnchorSource : std::uint8_t {
  kNone,       ///< There is no value; the time is 0.
  kPublished,  ///< As the suite's metadata gives it.
  kCapped,     ///< A baseline of max(10 * t_hw, 10 us): the cap on a measurement, or the fallback for a missing one.
  kModelled,   ///< The metadata says so, or the case was reduced.
  kMeasured,   ///< In this run. A limit follows from rates that were.
};

/// "none", "published", "capped-or-fallback", "modelled" or "measured".
[[nodiscard]] std::string_view anchor_source_name(AnchorSource source);

struct Anchor {
  double time_us = 0;
  AnchorSource source = AnchorSource::kNone;
  std::string hardware;  ///< Whose metadata gave it: "910b2" also where the chip asked for had no value.
};

/// The official cap on a measured baseline, which also stands in for a missing one.
[[nodiscard]] double baseline_cap_us(double t_hw_us);

/// The two times that a case's score is measured between.
struct Anchors {
  Anchor baseline;
  Anchor t_hw;
  double floor_us = 0;     ///< The physical floor, always modelled; 0 if unknown.
  std::string bottleneck;  ///< The unit that sets the modelled limit, or "".
  std::string problem;     ///< Why the limit could not be modelled, or "".
};

struct Case {
  std::int64_t id = 0;
  std::string note;
  std::vector<Input> inputs;  ///< One for each of Task::inputs, in that order.
  /// As the case gives them, without defaults. Integers, floats and strings stay distinct, and a float that is not
  /// finite is {"$float": "inf" | "-inf" | "nan"}.
  Json attrs = Json::object();
  Anchors anchors;
  /// What the file says that has no effect, here as in the official harness. Each names its place.
  std::vector<std::string> warnings;
  /// Why neither Cairn nor the official harness can make these inputs, or "". If set, `inputs` is only a sketch.
  std::string unsupported;
  /// Null if the inputs are drawn from their ranges. Otherwise the task's own code makes them from this, and `inputs`
  /// tells only their types.
  Json recipe;
  std::uint64_t working_bytes = 0;    ///< What the reference needs beyond its inputs, or 0 if unknown.
  bool is_hidden = false;             ///< Drawn for this run, and in no file.
  std::uint32_t seed_offset = 0;      ///< Added to its seed, so that a hidden case's values are fresh too.
  std::shared_ptr<const Case> small;  ///< A small form that is known to be valid, if one was asked for and exists.

  /// The tensors of all inputs, in order: the order in which they are drawn.
  [[nodiscard]] std::vector<InputTensor> tensors() const;
  [[nodiscard]] std::uint64_t input_bytes() const;
};

/// Says that an output holds indices into an input, and how to check them without comparing them.
struct IndexGather {
  std::string input;
  std::string dim_attr;      ///< If empty, `dim` is the axis.
  std::string value_output;  ///< Exactly one of this, `value_reduce` and `value_reference` is set.
  std::string value_reduce;  ///< "amax" or "amin".
  std::string keepdim_attr;  ///< May be empty.
  std::int64_t dim = 0;
  bool value_reference = false;  ///< Each index must point at a value equal to the one the golden's points at.
};

/// An input or an output as proto.yaml declares it.
struct TensorSpec {
  std::string name;
  std::string description;
  std::vector<std::string> dtypes;  ///< Never enforced, so they may name types that Cairn lacks.
  bool compare = true;
  std::optional<IndexGather> index_gather;
};

struct Task {
  std::string name;  ///< "SwiGlu".
  int level = 0;     ///< From a level<N> folder in `rel_path`, else from `difficulty`, else 0.
  std::string category;
  std::string description;
  std::string formula;
  fs::path folder;       ///< Absolute.
  std::string rel_path;  ///< "level1/swi_glu". It feeds the seeds and the baseline lookup.
  Schema schema;
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  std::map<DType, double> thresholds;  ///< Replace the standard's threshold for outputs of that dtype.
  std::vector<Case> cases;             ///< The selected ones, in the file's order.
  std::string digest;                  ///< Of proto.yaml, cases.yaml and the folder's Python files.
  fs::path model_file;                 ///< Set if the task is one file with a `Model`, and not a folder.

  [[nodiscard]] bool is_model() const { return !model_file.empty(); }
  [[nodiscard]] fs::path golden_file() const { return is_model() ? model_file : folder / "golden.py"; }
  /// "level1/swi_glu_3": the official report's `case_id`.
  [[nodiscard]] std::string case_name(const Case& of) const;
};

}  // namespace cairn::task
