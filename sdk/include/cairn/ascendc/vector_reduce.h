// Sums, maxima and minima: of pairs, blocks, repeats or a whole tensor.
#pragma once

#include "cairn/ascendc/vector_params.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace cairn::sdk::vec {

struct ReductionStrides {
  int32_t dst_repeat, src_block, src_repeat;
};

template <class T>
Reduction reduction(const char* name, AscendC::ReduceType type, const Extent& extent,
                    const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, ReductionStrides strides,
                    Order order = Order::kValue) {
  return {name,
          static_cast<Reducer>(type),
          extent,
          operand(dst, 1, strides.dst_repeat),
          operand(src, strides.src_block, strides.src_repeat),
          order};
}

template <class T>
T result_as(const char* name, Result which, Site site) {
  const uint32_t bits = reduction_result(name, which, site);
  T value{};
  __builtin_memcpy(&value, &bits, sizeof(T) < 4 ? sizeof(T) : 4);
  return value;
}

}  // namespace cairn::sdk::vec

#define CAIRN_REDUCE_PARTS(name, group)                                                                     \
  template <ReduceType type, class T, class U, bool isSetMask = true>                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cairn_vec::Mask mask, int32_t repeatTime, \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                               \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                   \
    CAIRN_TAKES(name, T, half, float);                                                                      \
    static_assert(type == ReduceType::SUM || cairn_vec::Group::group != cairn_vec::Group::kPair,            \
                  "on the 910B, " #name " takes only SUM");                                                 \
    cairn_vec::reduce_groups(cairn_vec::reduction(#name, type, mask.over(repeatTime, isSetMask), dst, src,  \
                                                  {dstRepStride, srcBlkStride, srcRepStride}),              \
                             cairn_vec::Group::group, site);                                                \
  }

// The older names, which have the repeats before the mask.
#define CAIRN_OLD_REDUCE_PARTS(name, type, group)                                                                      \
  template <class T, bool isSetMask = true>                                                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, cairn_vec::Mask mask,            \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                          \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                              \
    CAIRN_TAKES(name, T, half, float);                                                                                 \
    cairn_vec::reduce_groups(cairn_vec::reduction(#name, ReduceType::type, mask.over(repeatTime, isSetMask), dst, src, \
                                                  {dstRepStride, srcBlkStride, srcRepStride}),                         \
                             cairn_vec::Group::group, site);                                                           \
  }

#define CAIRN_WHOLE_REDUCE(name, type)                                                                        \
  template <class T, bool isSetMask = true>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cairn_vec::Mask mask, int32_t repeatTime,   \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                 \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, cairn::sdk::Site site = cairn::sdk::Site()) { \
    CAIRN_TAKES(name, T, half, float);                                                                        \
    cairn_vec::reduce_groups(                                                                                 \
        cairn_vec::reduction(#name, ReduceType::type, mask.over(repeatTime, isSetMask), dst, src,             \
                             {dstRepStride, srcBlkStride, srcRepStride}, cairn_vec::Order(order)),            \
        cairn_vec::Group::kRepeat, site);                                                                     \
  }

#define CAIRN_REDUCE_EXTREME(name, type)                                                                             \
  template <class T>                                                                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
            int32_t count, bool calIndex = false, cairn::sdk::Site site = cairn::sdk::Site()) {                      \
    CAIRN_TAKES(name, T, half, float);                                                                               \
    const cairn_vec::Order order = calIndex ? cairn_vec::Order::kValueIndex : cairn_vec::Order::kValue;              \
    cairn_vec::reduce_all(                                                                                           \
        cairn_vec::reduction(#name, ReduceType::type, cairn_vec::first(count), dst, src, {1, 1, 8}, order),          \
        sharedTmpBuffer.ref(), site);                                                                                \
  }                                                                                                                  \
  template <class T>                                                                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
            cairn_vec::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false,                   \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                            \
    CAIRN_TAKES(name, T, half, float);                                                                               \
    const cairn_vec::Order order = calIndex ? cairn_vec::Order::kValueIndex : cairn_vec::Order::kValue;              \
    cairn_vec::reduce_all(                                                                                           \
        cairn_vec::reduction(#name, ReduceType::type, mask.over(repeatTime), dst, src, {1, 1, srcRepStride}, order), \
        sharedTmpBuffer.ref(), site);                                                                                \
  }

#define CAIRN_REDUCTION_RESULTS(sum_name, extreme_name)                                     \
  template <class T>                                                                        \
  T sum_name(cairn::sdk::Site site = cairn::sdk::Site()) {                                  \
    CAIRN_TAKES(sum_name, T, half, float);                                                  \
    return cairn_vec::result_as<T>(#sum_name, cairn_vec::Result::kSum, site);               \
  }                                                                                         \
  template <class T>                                                                        \
  void extreme_name(T& value, T& index, cairn::sdk::Site site = cairn::sdk::Site()) {       \
    CAIRN_TAKES(extreme_name, T, half, float);                                              \
    value = cairn_vec::result_as<T>(#extreme_name, cairn_vec::Result::kExtreme, site);      \
    index = cairn_vec::result_as<T>(#extreme_name, cairn_vec::Result::kExtremeIndex, site); \
  }

namespace AscendC {

CAIRN_REDUCE_PARTS(ReducePairElem, kPair)
CAIRN_REDUCE_PARTS(ReduceDataBlock, kBlock)

CAIRN_OLD_REDUCE_PARTS(PairReduceSum, SUM, kPair)
CAIRN_OLD_REDUCE_PARTS(BlockReduceSum, SUM, kBlock)
CAIRN_OLD_REDUCE_PARTS(BlockReduceMax, MAX, kBlock)
CAIRN_OLD_REDUCE_PARTS(BlockReduceMin, MIN, kBlock)

CAIRN_WHOLE_REDUCE(WholeReduceSum, SUM)
CAIRN_WHOLE_REDUCE(WholeReduceMax, MAX)
CAIRN_WHOLE_REDUCE(WholeReduceMin, MIN)

CAIRN_REDUCE_EXTREME(ReduceMax, MAX)
CAIRN_REDUCE_EXTREME(ReduceMin, MIN)

CAIRN_REDUCTION_RESULTS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
CAIRN_REDUCTION_RESULTS(GetAccVal, GetReduceMaxMinCount)

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, cairn_vec::Mask mask, int32_t repeatTime,
                  int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(ReduceRepeat, T, half, float);
  const cairn_vec::ReductionStrides strides{dstRepStride, srcBlkStride, srcRepStride};
  cairn_vec::reduce_groups(cairn_vec::reduction("ReduceRepeat", type, mask.over(repeatTime, isSetMask), dst, src,
                                                strides, cairn_vec::Order(order)),
                           cairn_vec::Group::kRepeat, site);
}

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(RepeatReduceSum, T, half, float);
  const cairn_vec::Extent extent = cairn_vec::Mask(mask).over(repeatTime, isSetMask);
  cairn_vec::reduce_groups(cairn_vec::reduction("RepeatReduceSum", ReduceType::SUM, extent, dst, src,
                                                {dstRepStride, srcBlkStride, srcRepStride}),
                           cairn_vec::Group::kRepeat, site);
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(ReduceSum, T, half, float);
  cairn_vec::reduce_all(
      cairn_vec::reduction("ReduceSum", ReduceType::SUM, cairn_vec::first(count, isSetMask), dst, src, {1, 1, 8}),
      sharedTmpBuffer.ref(), site);
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               cairn_vec::Mask mask, int32_t repeatTime, int32_t srcRepStride,
               cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(ReduceSum, T, half, float);
  cairn_vec::reduce_all(
      cairn_vec::reduction("ReduceSum", ReduceType::SUM, mask.over(repeatTime), dst, src, {1, 1, srcRepStride}),
      sharedTmpBuffer.ref(), site);
}

}  // namespace AscendC

#undef CAIRN_REDUCE_PARTS
#undef CAIRN_OLD_REDUCE_PARTS
#undef CAIRN_WHOLE_REDUCE
#undef CAIRN_REDUCE_EXTREME
#undef CAIRN_REDUCTION_RESULTS
