// The parameters of copies, and the emulator's entry points for them.
#pragma once

#include "cairn/ascendc/abi.h"
#include "cairn/ascendc/cube_modes.h"

namespace AscendC {

/// In blocks of 32 B for DataCopy. DataCopyPad takes the length, and the gap in GM, in bytes.
struct DataCopyParams {
  DataCopyParams() = default;
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t destination_gap)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(destination_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

/// The length, and the gap in GM, are in bytes; the gap in UB is in blocks.
struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(uint16_t count, uint32_t bytes, uint32_t source_gap, uint32_t destination_gap,
                              uint32_t reserved)
      : blockCount(count), blockLen(bytes), srcStride(source_gap), dstStride(destination_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;  ///< In elements.
  uint8_t rightPadding = 0;
  T paddingValue{};
};

/// Its value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct Nd2NzParams {
  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;

  Nd2NzParams() = default;
  constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                        uint16_t source_row_stride, uint16_t column_stride, uint16_t row_stride, uint16_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcDValue(source_row_stride),
        dstNzC0Stride(column_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(matrix_stride) {}
};

struct Nz2NdParamsFull {
  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;

  Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                            uint16_t source_column_stride, uint16_t row_stride, uint16_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcNStride(source_column_stride),
        dstDStride(row_stride),
        dstNdMatrixStride(matrix_stride) {}
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

/// These act on copies from L0C to UB, which this chip lacks. Other copies ignore them.
struct DataCopyEnhancedParams {
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  cairn::builtins::pad_t padMode = cairn::builtins::PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;

  DataCopyEnhancedParams() = default;
  constexpr DataCopyEnhancedParams(BlockMode blocks, DeqScale scaling, uint64_t scale, uint8_t store_mode, bool relu,
                                   cairn::builtins::pad_t padding, uint64_t pad_bits)
      : blockMode(blocks),
        deqScale(scaling),
        deqValue(scale),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(padding),
        padValue(pad_bits) {}
};

/// One dimension of a slice, the innermost first.
struct SliceInfo {
  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 1;
  uint32_t shapeValue = 0;

  SliceInfo() = default;
  constexpr SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t burst_blocks, uint32_t size = 0)
      : startIndex(first), endIndex(last), stride(gap), burstLen(burst_blocks), shapeValue(size) {}
};

}  // namespace AscendC

namespace cairn::sdk {

/// The two ends of a copy between GM and UB or L1.
struct Transfer {
  LocalRef local;
  GlobalRef global;
  bool is_store;  ///< To GM.
  uint32_t element_bytes;
};

/// A slice of a tensor whose own shape stands in for any shapeValue of 0.
struct Slice {
  const AscendC::SliceInfo* dimensions;
  const uint32_t* shape;
};

// A copy does nothing on the kind of core that lacks its memory.

CAIRN_EXPORT void copy_bytes(const Transfer& transfer, int64_t bytes, Site site);
CAIRN_EXPORT void copy_blocks(const Transfer& transfer, const AscendC::DataCopyParams& blocks, Site site);
CAIRN_VECTOR_CALL void copy_padded(const Transfer& transfer, const AscendC::DataCopyExtParams& rows,
                                   const AscendC::DataCopyPadParams& padding, Site site);
CAIRN_EXPORT void copy_to_nz(const Transfer& transfer, const AscendC::Nd2NzParams& layout, Site site);
CAIRN_VECTOR_CALL void copy_from_nz(const Transfer& transfer, const AscendC::Nz2NdParamsFull& layout, Site site);
CAIRN_VECTOR_CALL void copy_slice(const Transfer& transfer, Slice local, Slice global, uint32_t rank, Site site);

CAIRN_EXPORT void copy_local_bytes(const LocalRef& to, const LocalRef& from, int64_t bytes, Site site);
CAIRN_EXPORT void copy_local_blocks(const LocalRef& to, const LocalRef& from, const AscendC::DataCopyParams& blocks,
                                    Site site);
/// From halves in L1 to floats in the bias table. The length counts 64 B of the source.
CAIRN_CUBE_CALL void copy_widening(const LocalRef& to, const LocalRef& from, const AscendC::DataCopyParams& bursts,
                                   Site site);
/// From UB to L1, as is the next.
CAIRN_VECTOR_CALL void copy_local_to_nz(const LocalRef& to, const LocalRef& from, const AscendC::Nd2NzParams& layout,
                                        uint32_t element_bytes, Site site);
CAIRN_VECTOR_CALL void copy_padded_to_nz(const LocalRef& to, const LocalRef& from,
                                         const AscendC::DataCopyExtParams& rows, const AscendC::Nd2NzParams& layout,
                                         uint32_t element_bytes, Site site);
/// Ends the launch as not supported unless `is_plain`.
CAIRN_EXPORT void require_plain_copy(bool is_plain, Site site);

CAIRN_EXPORT void set_pad_bits(uint64_t bits, Site site);
CAIRN_VECTOR_CALL void fill_global(GlobalRef to, uint64_t count, uint64_t bits, uint32_t element_bytes, Site site);

}  // namespace cairn::sdk
