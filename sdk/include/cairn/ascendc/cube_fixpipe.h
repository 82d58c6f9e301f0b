// Fixpipe: results from L0C to GM or L1.
#pragma once

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/cube_calls.h"
#include "cairn/ascendc/tensor.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool /*is_to_ub*/ = false) : format(layout) {}
  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct QuantParams {
  constexpr QuantParams(QuantMode_t mode = QuantMode_t::NoQuant, uint64_t scale = 0)
      : quantPre(mode), deqScalar(scale) {}
  QuantMode_t quantPre;
  uint64_t deqScalar;
};

struct Nz2NdParams {
  Nz2NdParams() = default;
  constexpr Nz2NdParams(bool is_on, uint16_t matrices, uint16_t source_stride, uint16_t stride, uint16_t columns)
      : nz2ndEn(is_on), ndNum(matrices), srcNdStride(source_stride), dstNdStride(stride), originalNSize(columns) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

/// The older form. A burst is 16 columns; its length in L0C, and the gaps, are in blocks. For ND, dstStride is a row.
template <class = int32_t>
struct FixpipeParams {
  FixpipeParams() = default;
  constexpr FixpipeParams(uint16_t bursts, uint16_t blocks, uint16_t source_gap, uint32_t gap)
      : cburstNum(bursts), burstLen(blocks), dstStride(gap), srcStride(source_gap) {}

  uint16_t cburstNum = 1;
  uint16_t burstLen = 1;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

/// The scale and the ND layout come from SetFixpipePreQuantFlag, SetFixPipeConfig and SetFixpipeNz2ndFlag.
struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t stride, uint16_t source_stride,
                                  QuantMode_t mode, uint8_t relu, bool splits_channels, bool is_row_major)
      : nSize(columns),
        mSize(rows),
        dstStride(stride),
        srcStride(source_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits_channels),
        nz2ndEn(is_row_major) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = QuantMode_t::NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace cairn::sdk {

inline void aim(FixpipeOperands& operands, const GlobalRef& to) { operands.to_global = to; }
inline void aim(FixpipeOperands& operands, const LocalRef& to) { operands.to_local = to; }

template <class To, class From, class Ref>
FixpipeOperands fixpipe_operands(const Ref& to, const LocalRef& from, bool is_row_major, const LocalRef& scales = {}) {
  static_assert(kIsOneOf<AscendC::PrimT<From>, float, int32_t>, "on this chip, L0C holds float or int32_t");
  FixpipeOperands operands{from, element_of<From>(), element_of<To>(), is_row_major, {}, {}, scales};
  aim(operands, to);
  return operands;
}

template <const AscendC::FixpipeConfig& kConfig>
void fixpipe_in_form(FixpipeOperands operands, const AscendC::FixpipeParamsV220& layout, Site site) {
  static_assert(kConfig.format != AscendC::CO2Layout::COLUMN_MAJOR, "not supported by Cairn: CO2Layout::COLUMN_MAJOR");
  operands.is_row_major = kConfig.format == AscendC::CO2Layout::ROW_MAJOR;
  fixpipe(operands, layout, site);
}

template <const AscendC::FixpipeConfig&, class T>
void fixpipe_in_form(FixpipeOperands operands, const AscendC::FixpipeParams<T>& bursts, Site site) {
  const AscendC::Nz2NdParams& nd = bursts.nz2ndParams;
  const auto rows = static_cast<uint16_t>(bursts.burstLen / 2);
  const uint32_t bits = element_bits(operands.to_element);
  const uint32_t burst_blocks = bits == 32 ? 2 * rows : rows;  // Bytes lie 32 to a row.
  operands.is_row_major = nd.nz2ndEn;
  const AscendC::FixpipeParamsV220 layout(
      nd.nz2ndEn ? nd.originalNSize : bursts.cburstNum * 16, rows, (rows + bursts.srcStride / 2 + 15) / 16 * 16,
      bursts.dstStride + (nd.nz2ndEn ? 0 : burst_blocks), bursts.reluEn, bursts.quantParams.quantPre,
      bursts.quantParams.deqScalar, nd.ndNum, nd.srcNdStride, nd.dstNdStride, bursts.unitFlag);
  fixpipe(operands, layout, site);
}

template <class To, class From, class Ref>
void copy_sums(const Ref& to, const LocalRef& from, const AscendC::DataCopyCO12DstParams& copy, Site site) {
  FixpipeOperands operands = fixpipe_operands<To, From>(to, from, copy.nz2ndEn);
  operands.uses_registers = true;
  require_plain_copy(copy.reluPre <= 1 && copy.clipReluPre == 0 && copy.eltWiseOp == 0, site);
  fixpipe(operands,
          {copy.nSize, copy.mSize, copy.srcStride, copy.dstStride, copy.reluPre != 0, copy.quantPre, 0, 1, 0, 0,
           copy.unitFlag, copy.channelSplit},
          site);
}

}  // namespace cairn::sdk

namespace AscendC {

/// Takes FixpipeParamsV220 or FixpipeParams. It follows the atomic mode.
template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, class Layout = FixpipeParamsV220>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const Layout& layout,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::fixpipe_in_form<kConfig>(cairn::sdk::fixpipe_operands<T, U>(dst.ref(), src.ref(), false), layout, site);
}

/// To L1, the result is always NZ.
template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, class Layout = FixpipeParamsV220>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Layout& layout,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::fixpipe_in_form<kConfig>(cairn::sdk::fixpipe_operands<T, U>(dst.ref(), src.ref(), false), layout, site);
}

template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, class S = uint64_t,
          class Layout = FixpipeParamsV220>
void Fixpipe(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales, const Layout& layout,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::fixpipe_in_form<kConfig>(cairn::sdk::fixpipe_operands<T, U>(dst.ref(), src.ref(), false, scales.ref()),
                                       layout, site);
}

template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR, class S = uint64_t,
          class Layout = FixpipeParamsV220>
void Fixpipe(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales, const Layout& layout,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::fixpipe_in_form<kConfig>(cairn::sdk::fixpipe_operands<T, U>(dst.ref(), src.ref(), false, scales.ref()),
                                       layout, site);
}

template <class T, class U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& layout,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_sums<T, U>(dst.ref(), src.ref(), layout, site);
}

template <class T, class U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& layout,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_sums<T, U>(dst.ref(), src.ref(), layout, site);
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t source_stride, uint16_t stride,
                                cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetFixpipeNz2ndFlag", cairn::sdk::CubeRegister::kNdLayout,
                                matrices | uint64_t{source_stride} << 16 | uint64_t{stride} << 32, site);
}

inline void SetFixpipePreQuantFlag(uint64_t scale, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetFixpipePreQuantFlag", cairn::sdk::CubeRegister::kScale, scale, site);
}

template <class T, bool kIsRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool clears_unit_flags = false,
                      cairn::sdk::Site site = cairn::sdk::Site()) {
  const bool names_table = !kIsRelu && scales.ref().memory == cairn::sdk::Memory::kFixpipe;
  cairn::sdk::set_cube_register("SetFixPipeConfig", cairn::sdk::CubeRegister::kScaleTable,
                                names_table ? scales.ref().address : 0, site);
  if (clears_unit_flags) cairn::sdk::clear_unit_flags(site);
}

template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*relu*/, const LocalTensor<T>& scales, bool clears_unit_flags = false,
                      cairn::sdk::Site site = cairn::sdk::Site()) {
  SetFixPipeConfig(scales, clears_unit_flags, site);
}

}  // namespace AscendC
