// The raw intrinsics of the cube core.
//
// A pointer into one of its memories is the bare address there, as GetPhyAddr gives it.
#pragma once

#include "cairn/ascendc/cube_fixpipe.h"
#include "cairn/ascendc/cube_load.h"

namespace cairn::sdk {

inline LocalRef bare_in(Memory memory, const void* address) {
  return {static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address)), 0, UINT32_MAX, memory};
}

inline GlobalRef bare_in_gm(const void* address) {
  return {reinterpret_cast<uintptr_t>(address), reinterpret_cast<uintptr_t>(address)};
}

/// The high half of `c` is the bias's address.
inline void bare_mmad(const void* c, const void* a, const void* b, Element element, AscendC::MmadParams sizes,
                      bool aligns_k, Site site) {
  LocalRef bias;
  if (sizes.cmatrixSource)
    bias = {static_cast<int64_t>(reinterpret_cast<uintptr_t>(c) >> 32), 0, UINT32_MAX, Memory::kBias};
  sizes.kDirectionAlign = aligns_k;
  mmad({bare_in(Memory::kL0C, c), bare_in(Memory::kL0A, a), bare_in(Memory::kL0B, b), element, bias}, sizes, site);
}

}  // namespace cairn::sdk

namespace cairn::builtins {

enum addr_cal_mode_t { inc, dec };

inline void copy_gm_to_cbuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint16_t blocks,
                            uint16_t source_gap, uint16_t gap, pad_t padding, sdk::Site site = sdk::Site()) {
  sdk::require_plain_copy(padding == PAD_NONE, site);
  sdk::copy_blocks({sdk::bare_in(sdk::Memory::kL1, dst), sdk::bare_in_gm(src), false, 1},
                   {bursts, blocks, source_gap, gap}, site);
}

inline void copy_cbuf_to_gm(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, uint16_t blocks,
                            uint16_t source_gap, uint16_t gap, sdk::Site site = sdk::Site()) {
  sdk::copy_blocks({sdk::bare_in(sdk::Memory::kL1, src), sdk::bare_in_gm(dst), true, 1},
                   {bursts, blocks, source_gap, gap}, site);
}

#define CAIRN_RAW_ND_TO_NZ(name, element_bytes)                                                                       \
  inline void name(void* dst, const void* src, uint8_t /*sid*/, uint16_t matrices, uint16_t rows, uint16_t columns,   \
                   uint16_t source_matrix_stride, uint16_t source_row_stride, uint16_t column_stride,                 \
                   uint16_t row_stride, uint16_t matrix_stride, sdk::Site site = sdk::Site()) {                       \
    sdk::copy_to_nz(                                                                                                  \
        {sdk::bare_in(sdk::Memory::kL1, dst), sdk::bare_in_gm(src), false, element_bytes},                            \
        {matrices, rows, columns, source_matrix_stride, source_row_stride, column_stride, row_stride, matrix_stride}, \
        site);                                                                                                        \
  }
CAIRN_RAW_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, 1)
CAIRN_RAW_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, 2)
CAIRN_RAW_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, 4)
#undef CAIRN_RAW_ND_TO_NZ

inline void copy_cbuf_to_bt(uint64_t dst, const void* src, bool widens_halves, uint16_t bursts, uint16_t length,
                            uint16_t source_gap, uint16_t gap, sdk::Site site = sdk::Site()) {
  (widens_halves ? sdk::copy_widening : sdk::copy_local_blocks)(
      {static_cast<int64_t>(dst), 0, UINT32_MAX, sdk::Memory::kBias}, sdk::bare_in(sdk::Memory::kL1, src),
      {bursts, length, source_gap, gap}, site);
}

inline void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t source_gap,
                              uint16_t gap, sdk::Site site = sdk::Site()) {
  sdk::copy_local_blocks(sdk::bare_in(sdk::Memory::kFixpipe, dst), sdk::bare_in(sdk::Memory::kL1, src),
                         {bursts, length, source_gap, gap}, site);
}

#define CAIRN_RAW_FILLS(load, create, memory)                                                                    \
  inline void load(void* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap,   \
                   uint8_t sid, uint8_t descends, sdk::Site site = sdk::Site()) {                                \
    sdk::load_global_fractals(sdk::bare_in(memory, dst), sdk::bare_in_gm(src),                                   \
                              {first, repeats, stride, sid, gap, false, descends}, site);                        \
  }                                                                                                              \
  template <class T>                                                                                             \
  void create(void* dst, uint64_t counts, T value, sdk::Site site = sdk::Site()) {                               \
    sdk::fill_fractals(sdk::bare_in(memory, dst), counts & 0x7FFF, counts >> 16 & 0x7FFF, counts >> 32 & 0x7FFF, \
                       sdk::fill_pattern(value), site);                                                          \
  }
CAIRN_RAW_FILLS(load_gm_to_cbuf, create_cbuf_matrix, sdk::Memory::kL1)
CAIRN_RAW_FILLS(load_gm_to_ca, create_ca_matrix, sdk::Memory::kL0A)
CAIRN_RAW_FILLS(load_gm_to_cb, create_cb_matrix, sdk::Memory::kL0B)
#undef CAIRN_RAW_FILLS

#define CAIRN_RAW_LOADS(load, transpose, unfold, memory, bits)                                                         \
  template <class T>                                                                                                   \
  void load(T* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap, uint8_t sid,      \
            bool transposes, uint8_t descends, sdk::Site site = sdk::Site()) {                                         \
    sdk::load_fractals(sdk::bare_in(memory, dst), sdk::bare_in(sdk::Memory::kL1, src),                                 \
                       {first, repeats, stride, sid, gap, transposes, descends}, bits, site);                          \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void load(T* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride, uint8_t sid, bool transposes,   \
            sdk::Site site = sdk::Site()) {                                                                            \
    load(dst, src, first, repeats, stride, 0, sid, transposes, inc, site);                                             \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void transpose(T* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap,              \
                 uint8_t descends, uint16_t gap_in_square, sdk::Site site = sdk::Site()) {                             \
    sdk::load_transposed(sdk::bare_in(memory, dst), sdk::bare_in(sdk::Memory::kL1, src),                               \
                         {first, repeats, stride, gap, gap_in_square, descends}, bits, site);                          \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void unfold(T* dst, const void* src, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,     \
              uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,              \
              uint8_t dilation_h, bool is_wide, bool is_tall, bool transposes, bool uses_right_map, uint16_t channels, \
              sdk::Site site = sdk::Site()) {                                                                          \
    const uint32_t extents[] = {columns, rows, first_column, first_row};                                               \
    const uint32_t filter[] = {stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h};                        \
    sdk::load_image(sdk::bare_in(memory, dst), sdk::bare_in(sdk::Memory::kL1, src),                                    \
                    {channels, transposes, false, is_wide, is_tall, uses_right_map, sdk::pack_fields(extents, 4, 16),  \
                     sdk::pack_fields(filter, 6, 8)},                                                                  \
                    bits, site);                                                                                       \
  }
CAIRN_RAW_LOADS(load_cbuf_to_ca, load_cbuf_to_ca_transpose, img2colv2_cbuf_to_ca, sdk::Memory::kL0A,
                sdk::kLoadedBits<T>)
CAIRN_RAW_LOADS(load_cbuf_to_cb, load_cbuf_to_cb_transpose, img2colv2_cbuf_to_cb, sdk::Memory::kL0B,
                sdk::kLoadedBits<T>)
#undef CAIRN_RAW_LOADS

inline void load_cbuf_to_ca_s4(void* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride,
                               uint16_t gap, uint8_t sid, bool transposes, uint8_t descends,
                               sdk::Site site = sdk::Site()) {
  sdk::load_fractals(sdk::bare_in(sdk::Memory::kL0A, dst), sdk::bare_in(sdk::Memory::kL1, src),
                     {first, repeats, stride, sid, gap, transposes, descends}, 4, site);
}

inline void load_cbuf_to_cb_s4(void* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride,
                               uint16_t gap, uint8_t sid, bool transposes, uint8_t descends,
                               sdk::Site site = sdk::Site()) {
  sdk::load_fractals(sdk::bare_in(sdk::Memory::kL0B, dst), sdk::bare_in(sdk::Memory::kL1, src),
                     {first, repeats, stride, sid, gap, transposes, descends}, 4, site);
}

inline void load_cbuf_to_cb_transpose_s4(void* dst, const void* src, uint16_t first, uint8_t repeats, uint16_t stride,
                                         uint16_t gap, uint8_t descends, uint16_t gap_in_square,
                                         sdk::Site site = sdk::Site()) {
  sdk::load_transposed(sdk::bare_in(sdk::Memory::kL0B, dst), sdk::bare_in(sdk::Memory::kL1, src),
                       {first, repeats, stride, gap, gap_in_square, descends}, 4, site);
}

/// The sizes come in the order m, k, n.
template <class Sum, class T>
void mad(Sum* c, const T* a, const T* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
         bool starts_from_bias, bool starts_from_zero, sdk::Site site = sdk::Site()) {
  sdk::bare_mmad(c, a, b, sdk::factor_of<Sum, T, T>(), {m, n, k, unit_flag, starts_from_bias, starts_from_zero},
                 aligns_k, site);
}

template <class Sum, class T>
void mad(Sum* c, const T* a, const T* b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
         bool aligns_k, bool starts_from_bias, bool starts_from_zero, sdk::Site site = sdk::Site()) {
  mad(reinterpret_cast<Sum*>(reinterpret_cast<uintptr_t>(c) | bias << 32), a, b, m, k, n, unit_flag, aligns_k,
      starts_from_bias, starts_from_zero, site);
}

template <class Sum, class T>
void mad(Sum* c, const T* a, const T* b, uint16_t m, uint16_t k, uint16_t n, bool starts_from_zero,
         sdk::Site site = sdk::Site()) {
  mad(c, a, b, m, k, n, 0, false, false, starts_from_zero, site);
}

inline void mad_s4(int32_t* c, const void* a, const void* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                   bool aligns_k, bool starts_from_bias, bool starts_from_zero, sdk::Site site = sdk::Site()) {
  sdk::bare_mmad(c, a, b, sdk::Element::kInt4, {m, n, k, unit_flag, starts_from_bias, starts_from_zero}, aligns_k,
                 site);
}

#define CAIRN_RAW_FIXPIPE(name, destination)                                                                          \
  template <class To, class From>                                                                                     \
  void name(To* dst, const From* src, uint8_t /*sid*/, uint16_t columns, uint16_t rows, uint32_t stride,              \
            uint16_t source_stride, uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits_channels,             \
            bool is_row_major, sdk::Site site = sdk::Site()) {                                                        \
    AscendC::DataCopyCO12DstParams layout(columns, rows, stride, source_stride, static_cast<QuantMode_t>(mode), relu, \
                                          splits_channels, is_row_major);                                             \
    layout.unitFlag = unit_flag;                                                                                      \
    sdk::copy_sums<To, From>(destination, sdk::bare_in(sdk::Memory::kL0C, src), layout, site);                        \
  }
CAIRN_RAW_FIXPIPE(copy_matrix_cc_to_gm, sdk::bare_in_gm(dst))
CAIRN_RAW_FIXPIPE(copy_matrix_cc_to_cbuf, sdk::bare_in(sdk::Memory::kL1, dst))
#undef CAIRN_RAW_FIXPIPE

#define CAIRN_RAW_REGISTER(name, which)                                   \
  inline void name(uint64_t value, sdk::Site site = sdk::Site()) {        \
    sdk::set_cube_register(#name, sdk::CubeRegister::which, value, site); \
  }
CAIRN_RAW_REGISTER(set_fmatrix, kLeftFeatureMap)
CAIRN_RAW_REGISTER(set_fmatrix_b, kRightFeatureMap)
CAIRN_RAW_REGISTER(set_padding, kPadding)
CAIRN_RAW_REGISTER(set_l3d_rpt, kRepeat)
CAIRN_RAW_REGISTER(set_l1_3d_size, kBoundary)
CAIRN_RAW_REGISTER(set_nd_para, kNdLayout)
CAIRN_RAW_REGISTER(set_quant_pre, kScale)
#undef CAIRN_RAW_REGISTER

/// Bits 8 to 15 are the scales' address in units of 128 B, and bit 63 clears the unit flags.
inline void set_fpc(uint64_t value, sdk::Site site = sdk::Site()) {
  sdk::set_cube_register("set_fpc", sdk::CubeRegister::kScaleTable, (value >> 8 & 0xFF) * 128, site);
  if (value >> 63 != 0) sdk::clear_unit_flags(site);
}

}  // namespace cairn::builtins
