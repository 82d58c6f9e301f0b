// The raw intrinsics of the cube core, which the compiler knows without any #include.
//
// Like the vector core's, they are declared by the shape of their arguments and defined in the library.
#pragma once

#include "cairn/ascendc/cube_modes.h"
#include "cairn/ascendc/intrinsics.h"

namespace cairn::sdk::arguments {

/// A pointer into one of the cube core's memories: the bare address there, which is what GetPhyAddr gives.
using Bare = Ub;

/// A value of 16 or 32 bits, repeated to 32.
struct Pattern {
  template <class T>
  Pattern(T value) {
    __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
    if (sizeof value == 2) bits *= 0x10001;
  }
  uint32_t bits = 0;
};

using ToNz = void(Bare dst, const volatile void* src, uint8_t sid, uint16_t matrices, uint16_t rows, uint16_t columns,
                  uint16_t src_matrix_stride, uint16_t src_row_stride, uint16_t column_stride, uint16_t row_stride,
                  uint16_t matrix_stride);
using FractalsFromGm = void(Bare dst, const volatile void* src, uint16_t first, uint8_t repeats, uint16_t src_stride,
                            uint16_t dst_gap, uint8_t sid, uint8_t descends);
using Fractals = void(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                      uint8_t sid, bool transposes, uint8_t descends);
using AdjacentFractals = void(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint8_t sid,
                              bool transposes);
using Squares = void(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                     uint8_t descends, uint16_t gap_in_square);
using Unfold = void(Bare dst, Bare src, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,
                    uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                    uint8_t dilation_h, bool is_wide, bool is_tall, bool transposes, bool uses_right_map,
                    uint16_t channels);
/// `counts` has 16 bits each of repeats, blocks and gap.
using Fill = void(Bare dst, uint64_t counts, Pattern value);
/// The high 32 bits of `c` are the address of the bias.
using Multiply = void(Bare c, Bare a, Bare b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
                      bool starts_from_bias, bool starts_from_zero);
using Drain = void(Bare dst, Bare src, uint8_t sid, uint16_t columns, uint16_t rows, uint32_t dst_stride,
                   uint16_t src_stride, uint8_t unit_flag, uint64_t quantisation, uint8_t relu, bool splits_channels,
                   bool is_row_major);
/// The same fields, as the instruction's two registers hold them.
using PackedDrain = void(Bare dst, Bare src, uint64_t sizes, uint64_t modes);

}  // namespace cairn::sdk::arguments

namespace cairn::sdk::raw {

CAIRN_CUBE_CALL void copy_gm_to_cbuf(arguments::Bare dst, const volatile void* src, uint8_t sid, uint16_t rows,
                                     uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap, builtins::pad_t padding);
CAIRN_CUBE_CALL void copy_cbuf_to_gm(volatile void* dst, arguments::Bare src, uint8_t sid, uint16_t rows,
                                     uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap);
CAIRN_CUBE_CALL arguments::ToNz copy_gm_to_cbuf_multi_nd2nz_b8, copy_gm_to_cbuf_multi_nd2nz_b16,
    copy_gm_to_cbuf_multi_nd2nz_b32s;
CAIRN_CUBE_CALL void copy_cbuf_to_bt(uint64_t dst, arguments::Bare src, bool widens_halves, uint16_t rows,
                                     uint16_t length, uint16_t src_gap, uint16_t dst_gap);
inline void copy_cbuf_to_bt(arguments::Bare dst, arguments::Bare src, bool widens_halves, uint16_t rows,
                            uint16_t length, uint16_t src_gap, uint16_t dst_gap) {
  copy_cbuf_to_bt(dst.address, src, widens_halves, rows, length, src_gap, dst_gap);
}
CAIRN_CUBE_CALL void copy_cbuf_to_fbuf(arguments::Bare dst, arguments::Bare src, uint16_t rows, uint16_t length,
                                       uint16_t src_gap, uint16_t dst_gap);

CAIRN_CUBE_CALL arguments::FractalsFromGm load_gm_to_cbuf, load_gm_to_ca, load_gm_to_cb;
CAIRN_CUBE_CALL arguments::Fractals load_cbuf_to_ca, load_cbuf_to_cb, load_cbuf_to_ca_s4, load_cbuf_to_cb_s4;
CAIRN_CUBE_CALL arguments::AdjacentFractals load_cbuf_to_ca, load_cbuf_to_cb;
CAIRN_CUBE_CALL arguments::Squares load_cbuf_to_ca_transpose, load_cbuf_to_cb_transpose, load_cbuf_to_cb_transpose_s4;
CAIRN_CUBE_CALL arguments::Unfold img2colv2_cbuf_to_ca, img2colv2_cbuf_to_cb, img2colv2_cbuf_to_ca_s4;
CAIRN_CUBE_CALL arguments::Fill create_cbuf_matrix, create_ca_matrix, create_cb_matrix, create_cbuf_matrix_bf16,
    create_ca_matrix_bf16, create_cb_matrix_bf16;

/// The sizes come in the order m, k, n.
CAIRN_CUBE_CALL arguments::Multiply mad, mad_s4;
CAIRN_CUBE_CALL void mad(arguments::Bare c, arguments::Bare a, arguments::Bare b, uint64_t bias, uint16_t m, uint16_t k,
                         uint16_t n, uint8_t unit_flag, bool aligns_k, bool starts_from_bias, bool starts_from_zero);
CAIRN_CUBE_CALL void mad(arguments::Bare c, arguments::Bare a, arguments::Bare b, uint16_t m, uint16_t k, uint16_t n,
                         bool starts_from_zero);

CAIRN_CUBE_CALL arguments::Drain copy_matrix_cc_to_gm, copy_matrix_cc_to_cbuf;
CAIRN_CUBE_CALL arguments::PackedDrain copy_matrix_cc_to_gm, copy_matrix_cc_to_cbuf;

// Registers, which the start of a vector kernel sets too.
CAIRN_EXPORT void set_fmatrix(uint64_t bits, Site site = Site()), set_fmatrix_b(uint64_t bits, Site site = Site()),
    set_padding(uint64_t bits, Site site = Site()), set_l3d_rpt(uint64_t bits, Site site = Site()),
    set_l1_3d_size(uint64_t bits, Site site = Site()), set_nd_para(uint64_t bits, Site site = Site()),
    set_quant_pre(uint64_t bits, Site site = Site());
/// Bits 8 to 15 are the scales' address in units of 128 B, and bit 63 clears the unit flags.
CAIRN_EXPORT void set_fpc(uint64_t bits, Site site = Site());

}  // namespace cairn::sdk::raw
