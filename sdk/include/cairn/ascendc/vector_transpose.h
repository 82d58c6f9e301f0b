// Transposes.
#pragma once

#include "cairn/ascendc/transpose_calls.h"
#include "cairn/ascendc/vector_params.h"

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_repeat,
                                 uint16_t src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

}  // namespace AscendC

#define CAIRN_TAKES_TRANSPOSABLE(name, T) \
  CAIRN_TAKES(name, T, int8_t, uint8_t, int16_t, uint16_t, half, int32_t, uint32_t, float)

namespace cairn::sdk::vec {

template <class T>
BlockTranspose block_transpose(const AscendC::TransDataTo5HDParams& params) {
  CAIRN_TAKES_TRANSPOSABLE(TransDataTo5HD, T);
  return {"TransDataTo5HD",    sizeof(AscendC::PrimT<T>), params.repeatTimes, params.dstRepStride,
          params.srcRepStride, params.dstHighHalf,        params.srcHighHalf};
}

}  // namespace cairn::sdk::vec

namespace AscendC {

/// 16 x 16 elements.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Transpose, T, int16_t, uint16_t, half);
  cairn_vec::transpose_square("Transpose", dst.ref(), src.ref(), site);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_TRANSPOSABLE(Transpose, T);
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16 && sizeof(PrimT<T>) == 2) {
    cairn_vec::transpose_square("Transpose", dst.ref(), src.ref(), site);
  } else if (type == TransposeType::TRANSPOSE_NCHW2NHWC || type == TransposeType::TRANSPOSE_NHWC2NCHW) {
    cairn_vec::transpose_channels(
        {dst.ref(), src.ref(), sharedTmpBuffer.ref(), sizeof(PrimT<T>), params.nSize, params.cSize,
         int64_t{params.hSize} * params.wSize, type == TransposeType::TRANSPOSE_NCHW2NHWC},
        site);
  } else if (type != TransposeType::TRANSPOSE_TYPE_NONE) {
    cairn_vec::refuse_transpose(static_cast<int32_t>(type), sizeof(PrimT<T>), site);
  }
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::BlockTranspose call = cairn_vec::block_transpose<T>(params);
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    call.dst[i] = dstList[i].ref();
    call.src[i] = srcList[i].ref();
  }
  cairn_vec::transpose_blocks(call, site);
}

/// Addresses are checked against UB, and not against a buffer.
template <class T>
void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList, const TransDataTo5HDParams& params,
                    cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::BlockTranspose call = cairn_vec::block_transpose<T>(params);
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    call.dst[i] = cairn::sdk::ub_at(dstList[i]);
    call.src[i] = cairn::sdk::ub_at(srcList[i]);
  }
  cairn_vec::transpose_blocks(call, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::transpose_listed_blocks(cairn_vec::block_transpose<T>(params), dst.ref(), src.ref(), site);
}

}  // namespace AscendC

#undef CAIRN_TAKES_TRANSPOSABLE
