// The parameters of the cube core's instructions, and the emulator's entry points for them.
//
// A fractal is 512 B: 16 rows of 32 B. L0A holds A's fractals row by row, L0B holds those of B's transpose column by
// column, and L0C holds C as columns 16 elements wide.
#pragma once

#include "cairn/ascendc/abi.h"
#include "cairn/ascendc/cube_modes.h"

namespace AscendC {

using cairn::builtins::QuantMode_t;

inline constexpr int32_t PAD_SIZE = 4;

/// In fractals.
struct LoadData2DParams {
  LoadData2DParams() = default;
  constexpr LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t source_stride, uint8_t stream, uint16_t gap,
                             bool transposes, uint8_t descends)
      : startIndex(first),
        dstGap(gap),
        srcStride(source_stride),
        ifTranspose(transposes),
        repeatTimes(repeats),
        sid(stream),
        addrMode(descends) {}

  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

/// The source is counted in squares of one, two or four fractals, and the gaps in fractals.
struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t source_stride, uint16_t gap,
                                      uint16_t gap_in_square, uint8_t descends = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(source_stride),
        dstGap(gap),
        dstFracGap(gap_in_square),
        addrMode(descends) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool is_wide, bool is_tall,
                                  bool uses_right_map, uint64_t extents, uint64_t filter)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(small_k),
        filterSizeW(is_wide),
        filterSizeH(is_tall),
        fMatrixCtrl(uses_right_map),
        extConfig(extents),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                 ///< From the low bits: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig = 0x10101010101;  ///< From the low byte: stride, size and dilation, each W and then H.
};

struct MmadParams {
  MmadParams() = default;
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t offset,
                       bool is_sparse, bool winograd_a, bool winograd_b)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulates),
        fmOffset(offset),
        enSsparse(is_sparse),
        enWinogradA(winograd_a),
        enWinogradB(winograd_b) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool starts_from_bias,
                       bool starts_from_zero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(unit_flag),
        cmatrixSource(starts_from_bias),
        cmatrixInitVal(starts_from_zero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;  ///< The older way to accumulate. It overrides cmatrixInitVal.
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
};

/// srcStride is in rows of 16 elements, and srcNdStride in KiB. dstStride is in elements for ND, and blocks for NZ.
struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride, uint32_t stride, bool relu)
      : nSize(columns), mSize(rows), srcStride(source_stride), dstStride(stride), reluEn(relu) {}
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride, uint32_t stride, bool relu,
                              QuantMode_t mode, int64_t scale, uint16_t matrices, uint16_t source_matrix_stride,
                              uint16_t matrix_stride, uint8_t unit_flag, bool splits_channels = false)
      : nSize(columns),
        mSize(rows),
        srcStride(source_stride),
        dstStride(stride),
        quantPre(mode),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(source_matrix_stride),
        dstNdStride(matrix_stride),
        reluEn(relu),
        unitFlag(unit_flag),
        isChannelSplit(splits_channels) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = QuantMode_t::NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

}  // namespace AscendC

namespace cairn::sdk {

// Copies into L1, and from it to the bias table and the Fixpipe buffer, are those of copy_calls.h. The memories of
// their operands tell them apart.

/// What the cube core keeps between instructions.
enum class CubeRegister : uint8_t {
  kLeftFeatureMap,  ///< From the low bits: 16 each of width and height; 8 each of left, right, top and bottom padding.
  kRightFeatureMap,
  kPadding,     ///< An element's bits.
  kRepeat,      ///< 16 bits of stride, 8 of count, and 1 for the direction of k.
  kBoundary,    ///< In bytes of L1, or 0.
  kNdLayout,    ///< 16 bits each of ndNum, srcNdStride and dstNdStride.
  kScale,       ///< As deqScalar.
  kScaleTable,  ///< An address in the Fixpipe buffer.
  kHf32,
  kHf32TiesAway,  ///< If 0, ties go to even.
  kMmadOrder,     ///< It changes no result.
  kCount,
};

/// `count` fields of `bits` each, the first lowest.
constexpr uint64_t pack_fields(const uint32_t* fields, int count, int bits) {
  uint64_t packed = 0;
  while (count-- > 0) packed = packed << bits | fields[count];
  return packed;
}

struct MmadOperands {
  LocalRef c;
  LocalRef a;
  LocalRef b;
  Element element;  ///< Of a and b.
  /// With one in the bias table, the product starts from it unless cmatrixInitVal is set. With none, cmatrixSource
  /// stands for the table's start.
  LocalRef bias = {};
  bool is_sparse = false;
};

struct FixpipeOperands {
  LocalRef from;
  Element from_element;
  Element to_element;
  bool is_row_major;
  GlobalRef to_global = {};
  LocalRef to_local = {};  ///< If it has a memory, it is the destination.
  LocalRef scales = {};    ///< In L1, 8 B for each column, for the V modes. With none, kScaleTable names them.
  /// As DataCopy and the raw intrinsic: the scale and the ND fields come from the registers. Otherwise they set them.
  bool uses_registers = false;
};

CAIRN_EXPORT void set_cube_register(const char* name, CubeRegister which, uint64_t value, Site site);
/// Marks all of L0C as free for an Mmad with unitFlag.
CAIRN_CUBE_CALL void clear_unit_flags(Site site);

/// LoadData in two dimensions. It transposes only fractals of 16-bit elements.
CAIRN_CUBE_CALL void load_fractals(const LocalRef& to, const LocalRef& from, const AscendC::LoadData2DParams& fractals,
                                   uint32_t element_bits, Site site);
CAIRN_CUBE_CALL void load_global_fractals(const LocalRef& to, GlobalRef from, const AscendC::LoadData2DParams& fractals,
                                          Site site);
CAIRN_CUBE_CALL void load_transposed(const LocalRef& to, const LocalRef& from,
                                     const AscendC::LoadData2dTransposeParams& squares, uint32_t element_bits,
                                     Site site);
CAIRN_CUBE_CALL void load_sparse(const LocalRef& to, const LocalRef& from, const LocalRef& indices,
                                 const AscendC::LoadData2DParams& fractals, Site site);
/// LoadData in three dimensions, of the feature map that the registers describe. With a 1x1 filter it moves any
/// window of an NZ matrix in one instruction: to L0A as it is or transposed, and to L0B always transposed.
CAIRN_CUBE_CALL void load_image(const LocalRef& to, const LocalRef& from, const AscendC::LoadData3DParamsV2Pro& window,
                                uint32_t element_bits, Site site);
/// Repeats the 32 bits of `pattern`. `blocks` and `gap` count 32 B in L1, and fractals in L0A and L0B.
CAIRN_CUBE_CALL void fill_fractals(const LocalRef& to, uint32_t repeats, uint32_t blocks, uint32_t gap,
                                   uint32_t pattern, Site site);

CAIRN_CUBE_CALL void mmad(const MmadOperands& operands, const AscendC::MmadParams& sizes, Site site);
CAIRN_CUBE_CALL void fixpipe(const FixpipeOperands& operands, const AscendC::FixpipeParamsV220& layout, Site site);

}  // namespace cairn::sdk
