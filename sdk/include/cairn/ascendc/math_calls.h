// The emulator's entry points for the element-wise high-level APIs, and the scratch that each takes.
#pragma once

#include "cairn/ascendc/scratch_size.h"
#include "cairn/ascendc/span.h"

namespace cairn::sdk::math {

enum class Function : uint8_t {
  // The vendor does not document how these are approximated.
  kAcos,
  kAcosh,
  kAsin,
  kAsinh,
  kAtan,
  kAtanh,
  kCos,
  kCosh,
  kDigamma,
  kErf,
  kErfc,
  kLgamma,
  kSin,
  kSinh,
  kTan,
  kPower,
  // These have a documented formula.
  kAxpy,
  kCeil,
  kClampMax,
  kClampMin,
  kExp,
  kFloor,
  kFmod,
  kFrac,
  kLog,
  kLog2,
  kLog10,
  kRound,
  kSign,
  kTanh,
  kTrunc,
  kXor,
  kFasterGelu,
  kFasterGeluV2,
  kGeGLU,
  kGelu,
  kReGlu,
  kSigmoid,
  kSilu,
  kSwiGLU,
  kSwish,
};

/// How many times its source's size a function keeps in scratch, given that it can also work in `dst`.
constexpr uint32_t scratch_copies(Function function, uint32_t element_bytes) {
  const bool is_narrow = element_bytes < 4;
  switch (function) {
    case Function::kClampMax:
    case Function::kClampMin:
    case Function::kLog:
    case Function::kLog10:
    case Function::kSilu:
    case Function::kSwish:
      return 0;
    case Function::kFasterGelu:
    case Function::kFasterGeluV2:
    case Function::kGelu:
    case Function::kSigmoid:
    case Function::kSign:
    case Function::kXor:
      return 1;
    case Function::kCeil:
    case Function::kFloor:
    case Function::kFrac:
    case Function::kLog2:
    case Function::kRound:
    case Function::kTrunc:
      return is_narrow ? 2 : 0;  // One value as float.
    case Function::kGeGLU:
    case Function::kReGlu:
    case Function::kSwiGLU:
      return is_narrow ? 4 : 0;
    case Function::kAxpy:
      return is_narrow ? 2 : 1;
    default:
      return is_narrow ? 4 : 1;
  }
}

/// Over `dst.count` elements.
struct Call {
  const char* name;
  Function function;
  Span dst;
  Span src0;  ///< Power takes `scalar` for a source that has no type.
  Span src1;
  Scratch scratch;
  double scalar = 0;  ///< Also Exp's number of terms.
  bool reuses_source = false;
  bool high_precision = false;
  bool high_performance = false;
};
CAIRN_VECTOR_CALL void compute(const Call& call, Site site);

CAIRN_VECTOR_CALL void progression(const char* name, const Span& dst, double first, double step, Site site);

struct RunningSum {
  Span dst;
  Span last_row;  ///< Has no type unless it is wanted.
  Span src;
  Scratch scratch;
  int64_t rows;
  int64_t columns;
  bool along_rows;
};
CAIRN_VECTOR_CALL void running_sum(const RunningSum& call, Site site);

/// Sums are kept as float, and summing along a row takes a transposed copy.
constexpr ScratchSize running_sum_scratch(uint64_t bytes, uint32_t element_bytes, bool along_rows) {
  return scratch_for(element_bytes < 4 ? 2 : along_rows ? 1 : 0, bytes);
}

/// A scale or an offset: a value for each channel, or `scalar` if the span has no type.
struct Factor {
  Span values;
  double scalar = 0;
};

/// Over `dst.count` elements.
CAIRN_VECTOR_CALL void quantise(const Span& dst, const Span& src, const Factor& scale, const Factor& offset,
                                const Scratch& scratch, Site site);

/// The values as half.
constexpr ScratchSize quantise_scratch(uint64_t count) { return scratch_for(1, 2 * count); }

struct Dequantisation {
  Span dst;
  Span src;
  Factor scale;
  Scratch scratch;
  int64_t rows;  ///< -1 in the older forms: all `used` elements, in rows as long as the scale.
  int64_t columns;
  int64_t used;
  bool folds_single_row;
};
CAIRN_VECTOR_CALL void dequantise(const Dequantisation& call, Site site);

/// The scales as float. The reference lets a call work in `dst` otherwise.
constexpr ScratchSize dequantise_scratch(uint64_t columns) { return {32, saturated((columns + 7) / 8 * 32)}; }

struct AntiQuantisation {
  Span dst;
  Span src;
  Factor scale;
  Factor offset;
  bool has_offset;
  Scratch scratch;
  bool is_transposed;
  int64_t k;
  int64_t groups;  ///< Along k; 0 if the kernel has not said.
};
CAIRN_VECTOR_CALL void antiquantise(const AntiQuantisation& call, Site site);

/// A half result is computed in `dst`, and a bfloat16 one as float.
constexpr uint32_t antiquantise_copies(bool gives_bfloat16) { return gives_bfloat16 ? 4 : 0; }

}  // namespace cairn::sdk::math
