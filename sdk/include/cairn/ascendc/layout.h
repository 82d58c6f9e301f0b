// Broadcasting, padding and filtering.
#pragma once

#include "cairn/ascendc/layout_calls.h"
#include "cairn/ascendc/rows_forms.h"

namespace AscendC {

/// Counts are of elements. `padValue` is converted to the tensor's type.
struct PadParams {
  constexpr PadParams() {}
  constexpr PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0, rightPad = 0;
  int32_t padValue = 0;
};

/// `leftPad` has no effect.
struct UnPadParams {
  constexpr UnPadParams() {}
  constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0, rightPad = 0;
};

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

}  // namespace AscendC

#define CAIRN_BROADCAST(TMP, scratch, name)                                                                     \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                     \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],                 \
            const uint32_t srcShape[dim], TMP() cairn::sdk::Site site = cairn::sdk::Site()) {                   \
    using cairn_rows::of;                                                                                       \
    CAIRN_TAKES(name, T, bool, int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float); \
    static_assert((dim == 1 || dim == 2) && (axis == 0 || axis == 1),                                           \
                  "on the 910B, " #name " takes only a dim of 1 or 2, and an axis of 0 or 1");                  \
    cairn_rows::broadcast({#name, scratch, of(dst), of(src)}, dstShape, srcShape, dim, axis, site);             \
  }

#define CAIRN_LAYOUT(TMP, scratch)                                                                                  \
  CAIRN_BROADCAST(TMP, scratch, Broadcast)                                                                          \
  CAIRN_BROADCAST(TMP, scratch, BroadCast)                                                                          \
  template <class T>                                                                                                \
  void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,                           \
           TMP() const PadTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                             \
    using cairn_rows::of;                                                                                           \
    CAIRN_TAKES(Pad, T, int16_t, uint16_t, half, int32_t, uint32_t, float);                                         \
    cairn_rows::pad({"Pad", scratch, of(dst), of(src)},                                                             \
                    {tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth, params.leftPad, params.rightPad},       \
                    params.padValue, site);                                                                         \
  }                                                                                                                 \
  template <class T>                                                                                                \
  void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,                       \
             TMP() const UnPadTiling& tiling, cairn::sdk::Site site = cairn::sdk::Site()) {                         \
    using cairn_rows::of;                                                                                           \
    CAIRN_TAKES_16_OR_32_BITS(UnPad, T);                                                                            \
    cairn_rows::unpad({"UnPad", scratch, of(dst), of(src)},                                                         \
                      {tiling.srcHeight, tiling.srcWidth, tiling.srcWidth, params.leftPad, params.rightPad}, site); \
  }                                                                                                                 \
  template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                                          \
  void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,              \
               TMP() float keepProb, const DropOutShapeInfo& info, cairn::sdk::Site site = cairn::sdk::Site()) {    \
    using cairn_rows::of;                                                                                           \
    CAIRN_TAKES(DropOut, T, half, float);                                                                           \
    static_assert(dropOutMode <= 4, "on the 910B, DropOut takes only a dropOutMode from 0 to 4");                   \
    cairn_rows::drop_out({"DropOut", scratch, of(dst), of(src)},                                                    \
                         {of(mask), info.firstAxis, info.srcLastAxis, info.maskLastAxis}, dropOutMode, keepProb,    \
                         site);                                                                                     \
  }

// The arguments after `takes_where_set` are the parameters of the two sources, in their order.
#define CAIRN_SELECT_BY_ELEMENTS(name, takes_where_set, ...)                                                         \
  template <class T, class U, bool isReuseMask = true>                                                               \
  void name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask,                                      \
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info,                   \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                            \
    using cairn_rows::of;                                                                                            \
    CAIRN_TAKES(name, T, half, float);                                                                               \
    CAIRN_TAKES(name as its mask, U, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t);                   \
    cairn_rows::select_by_elements({#name, cairn::sdk::scratch_of(sharedTmpBuffer), of(dst), of(src)},               \
                                   {of(mask), info.firstAxis, info.srcLastAxis, info.maskLastAxis}, takes_where_set, \
                                   float(scalar), site);                                                             \
  }

namespace AscendC {

CAIRN_BOTH_FORMS(CAIRN_LAYOUT)
CAIRN_SELECT_BY_ELEMENTS(Select, false, const LocalTensor<T>& src, T scalar)
CAIRN_SELECT_BY_ELEMENTS(Select, true, T scalar, const LocalTensor<T>& src)
CAIRN_SELECT_BY_ELEMENTS(SelectWithBytesMask, false, const LocalTensor<T>& src, T scalar)
CAIRN_SELECT_BY_ELEMENTS(SelectWithBytesMask, true, T scalar, const LocalTensor<T>& src)

}  // namespace AscendC

#undef CAIRN_BROADCAST
#undef CAIRN_LAYOUT
#undef CAIRN_SELECT_BY_ELEMENTS
