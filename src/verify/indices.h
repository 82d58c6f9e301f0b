// Checks on outputs that have several right answers, and so are not compared element by element.
#pragma once

#include "verify/case.h"
#include "verify/verdict.h"

namespace cairn::verify {

/// The official check: each index is in range and points at the right value. `values` is the rule's value output,
/// or null. Throws InputError if the rule does not fit its input.
[[nodiscard]] Ruling check_indices(const IndexRule& rule, const TensorView& indices, const TensorView* values);

/// For Target::kGolden: each index points at a value equal to the one that the golden's points at, and a line repeats
/// no index unless the golden's does. A golden index outside the axis is a marker, which must be matched. Throws
/// InputError if the golden cannot index the input.
[[nodiscard]] Ruling check_indices_like_golden(const IndexRule& rule, TensorView indices, TensorView golden);

/// Strict, after check_indices: the indices keep a property that the golden's have. Along `dim` they do not repeat
/// (a selection), or do not lie ahead of their own position (a scan).
[[nodiscard]] Ruling check_index_order(const IndexRule& rule, const TensorView& indices, const TensorView& golden);

/// Strict, for an output with no comparison and no rule: what any right answer shares with the golden.
[[nodiscard]] Ruling check_plausible(const TensorView& actual, const TensorView& golden);

}  // namespace cairn::verify
