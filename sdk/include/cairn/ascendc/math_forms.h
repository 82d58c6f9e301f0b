// The overloads that the element-wise high-level APIs share.
#pragma once

#include "cairn/ascendc/math_calls.h"
#include "cairn/ascendc/scratch.h"
#include "cairn/ascendc/vector_params.h"

namespace cairn::sdk::math {

/// The count of a call that gives none.
inline constexpr int64_t kWholeSource = INT64_MIN;

/// A call's sharedTmpBuffer, or `{}` for the stack buffer.
struct Room : Scratch {
  Room() : Scratch(stack_scratch()) {}
  template <class T>
  Room(const AscendC::LocalTensor<T>& tensor) : Scratch(scratch_of(tensor)) {}
};

/// A tensor, or `{}` where the call has none.
struct Source : Span {
  Source() = default;
  template <class T>
  Source(const AscendC::LocalTensor<T>& tensor) : Span(span_of(tensor)) {}
};

struct Sources {
  template <class T>
  Sources(const AscendC::LocalTensor<T>& only) : first(only) {}
  Sources(const Source& first, const Source& second) : first(first), second(second) {}

  Source first;
  Source second;
};

inline Call call_of(const char* name, Function function, const Source& dst, const Sources& sources, const Room& room,
                    int64_t count, double scalar = 0, bool reuses_source = false) {
  const auto& [first, second] = sources;
  if (count == kWholeSource) count = first.element != Element::kOther ? first.count : second.count;
  return {name, function, dst.first(count), first, second, room, scalar, reuses_source};
}

}  // namespace cairn::sdk::math

namespace AscendC {

namespace cairn_math = cairn::sdk::math;

}  // namespace AscendC

#define CAIRN_MATH_SITE cairn::sdk::Site site = cairn::sdk::Site()
#define CAIRN_MATH_NAME(name) #name, cairn_math::Function::k##name
#define CAIRN_MATH_FLOATS(name) CAIRN_TAKES(name, T, half, float)
#define CAIRN_MATH_COUNT int64_t calCount
#define CAIRN_MATH_COUNT_OR_ALL int64_t calCount = cairn_math::kWholeSource

// In both macros, `count` is one of the two above, and `check` is a statement about the template parameters. Those
// after T come last.

#define CAIRN_MATH_UNARY(name, count, check, ...)                                                                     \
  template <class T, __VA_ARGS__>                                                                                     \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, count, \
            CAIRN_MATH_SITE) {                                                                                        \
    check;                                                                                                            \
    cairn_math::compute(                                                                                              \
        cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, sharedTmpBuffer, calCount, 0, isReuseSource), site);     \
  }                                                                                                                   \
  template <class T, __VA_ARGS__>                                                                                     \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, count, CAIRN_MATH_SITE) {                           \
    check;                                                                                                            \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, {}, calCount, 0, isReuseSource), site);  \
  }

#define CAIRN_MATH_BINARY(name, count, check, ...)                                                                \
  template <class T, __VA_ARGS__>                                                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                    \
            const LocalTensor<uint8_t>& sharedTmpBuffer, count, CAIRN_MATH_SITE) {                                \
    check;                                                                                                        \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, {src0, src1}, sharedTmpBuffer, calCount), \
                        site);                                                                                    \
  }                                                                                                               \
  template <class T, __VA_ARGS__>                                                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, count,             \
            CAIRN_MATH_SITE) {                                                                                    \
    check;                                                                                                        \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, {src0, src1}, {}, calCount), site);       \
  }
