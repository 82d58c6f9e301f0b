// The emulator's entry points for high-level calls that work along rows. `name` is always a literal.
// A call that `reuses_source` leaves it undefined. The counts of the spans are ignored: the shape gives them. A span
// with no element type is absent.
#pragma once

#include "cairn/ascendc/span.h"

namespace cairn::sdk::rows {

struct Shape {
  uint64_t rows;
  uint32_t width;              ///< Elements from one row to the next.
  uint32_t valid_width;        ///< The rest of a row is padding.
  uint32_t rows_per_pass = 0;  ///< As the kernel's tiling plans it; 0 if it does not say.
  bool is_nz = false;          ///< Strips of 16 columns lie one after another.
};

enum class Softmax : uint8_t {
  kPlain,
  kLogarithm,
  kGiven,  ///< `sum` and `max` are inputs.
  kFlash,
  kUndivided,  ///< SoftmaxFlashV2.
};

struct SoftmaxCall {
  const char* name;
  Softmax kind;
  Shape shape;
  Scratch scratch;
  Span dst, src;
  Span sum = {}, max = {}, exp_max = {}, in_sum = {}, in_max = {};
  bool updates = false;     ///< Goes on from `in_sum` and `in_max`.
  bool is_compact = false;  ///< A row's sum and the like take an element, not a block.
  Span own_max = {};        ///< Of this call's columns alone.
};
CAIRN_VECTOR_CALL void softmax(const SoftmaxCall& call, Site site);

/// What SoftmaxFlashV3 adds.
struct MeanShift {
  Span mean, in_mean;
  uint32_t loop_count, parts;
  float alpha;
};
CAIRN_VECTOR_CALL void shifted_softmax(const SoftmaxCall& call, const MeanShift& shift, Site site);

/// With `only_sums`, `dst` has a block for each row.
CAIRN_VECTOR_CALL void softmax_gradient(const SoftmaxCall& call, const Span& gradient, bool only_sums, Site site);

/// Fills the rows of `call.dst` whose `call.max` has the bits `from`, and returns whether there were any.
CAIRN_VECTOR_CALL bool adjust_softmax(const SoftmaxCall& call, uint32_t valid_rows, uint32_t from, float to, Site site);

struct NormCall {
  const char* name;
  Shape shape;
  Scratch scratch;
  bool reuses_source;
  float epsilon;
  Span dst, src, gamma;
  Span beta = {};
  Span mean = {}, variance = {}, rstd = {};  ///< An element for each row. With no `mean`, rows are not centred.
  bool is_given = false;                     ///< `mean` and `variance` are inputs.
  Span addend = {};                          ///< If present, the rows are `alpha * src + addend`.
  float alpha = 1;
};
CAIRN_VECTOR_CALL void normalise_rows(const NormCall& call, Site site);
/// Here `mean` and `variance` have an element for each column, and `gamma` and `beta` one for each row.
CAIRN_VECTOR_CALL void normalise_columns(const NormCall& call, Site site);
/// A row of the shape is one channel of one image. `gamma` and `beta` have an element for each of the `channels`.
CAIRN_VECTOR_CALL void normalise_groups(const NormCall& call, uint32_t channels, uint32_t groups, Site site);
/// `call.dst` gets the gradient of `call.src`, and `normalised` its normalised rows.
CAIRN_VECTOR_CALL void norm_gradient(const NormCall& call, const Span& gradient, const Span& normalised, Site site);
/// Writes the gradients of gamma and beta to `call.gamma` and `call.beta`; `call.src` has the normalised rows.
CAIRN_VECTOR_CALL void norm_weight_gradients(const NormCall& call, const Span& gradient, Site site);

struct WelfordCall {
  Scratch scratch;
  Span mean, variance, in_mean, in_variance;
  uint32_t rounds, length;
  bool reuses_source = false;
};
CAIRN_VECTOR_CALL void welford_update(const WelfordCall& call, const Span& src, uint32_t computed_length, float weight,
                                      bool copies_rest, Site site);

/// How many samples stand behind each element: `counts` if present, else a head and a tail of equal ones.
struct WelfordCounts {
  Span counts;
  uint32_t head, head_length, tail, tail_length;
  float per_element, per_sample;
};
CAIRN_VECTOR_CALL void welford_finalize(const WelfordCall& call, const WelfordCounts& counts, Site site);

enum class Reduction : uint8_t { kSum, kMean, kMax, kMin, kProduct, kAny, kAll };

struct ReduceCall {
  const char* name;
  Reduction reduction;
  Scratch scratch;
  Span dst, src;
  bool reuses_source = false;
};
/// Sum and Mean. `is_wide` adds halves as floats.
CAIRN_VECTOR_CALL void sum_rows(const ReduceCall& call, const Shape& shape, bool is_wide, Site site);
/// The pattern forms. `shape` has two sizes, and each row is padded to whole blocks.
CAIRN_VECTOR_CALL void reduce_axis(const ReduceCall& call, const uint32_t* shape, bool along_rows, bool is_padded,
                                   Site site);
CAIRN_VECTOR_CALL void sum_of_xor(const ReduceCall& call, const Span& other, uint32_t count, Site site);

}  // namespace cairn::sdk::rows
