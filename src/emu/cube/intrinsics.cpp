// The cube core's raw intrinsics, each as the Ascend C call that it stands under.
#include <fmt/core.h>

#include <algorithm>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/cube_calls.h"
#include "cairn/ascendc/cube_intrinsics.h"
#include "emu/core.h"

namespace cairn::sdk::raw {
namespace {

using arguments::Bare;
using arguments::Pattern;
using emu::Core;

LocalRef at(Memory memory, std::uint64_t address) {
  return {static_cast<std::uint32_t>(address), 0, UINT32_MAX, memory};
}
LocalRef in_l1(const Bare& pointer) { return at(Memory::kL1, pointer.address); }

GlobalRef in_gm(std::uintptr_t address) { return {address, address}; }
GlobalRef in_gm(const volatile void* pointer) { return in_gm(reinterpret_cast<std::uintptr_t>(pointer)); }

/// A pointer with no type of ours moves bytes.
std::uint32_t bits_of(const Bare& pointer) {
  return pointer.element == Element::kOther ? 8 : element_bits(pointer.element);
}

constexpr std::uint64_t field(std::uint64_t packed, int first_bit, int bits) {
  return packed >> first_bit & ((std::uint64_t{1} << bits) - 1);
}

void fill(Memory memory, const Bare& dst, std::uint64_t counts, Pattern value) {
  const Core::Enclosure name(Core::current(), "create_matrix");
  fill_fractals(at(memory, dst.address), field(counts, 0, 15), field(counts, 16, 15), field(counts, 32, 15), value.bits,
                dst.site);
}

void multiply(const char* name, const Bare& c, const Bare& a, const Bare& b, Element factor, AscendC::MmadParams sizes,
              bool aligns_k) {
  const Core::Enclosure enclosure(Core::current(), name);
  const bool is_integer = factor == Element::kInt8 || factor == Element::kInt4;
  const bool is_float = factor == Element::kHalf || factor == Element::kBFloat16 || factor == Element::kFloat;
  if (!(is_integer || is_float) || c.element != (is_float ? Element::kFloat : Element::kInt32) ||
      a.element != b.element) {
    Core::begin(name, Pipe::kCube, c.site)
        .unsupported(fmt::format("{} of {} and {} to {}", name, element_name(a.element), element_name(b.element),
                                 element_name(c.element)));
  }
  sizes.kDirectionAlign = aligns_k;
  mmad({at(Memory::kL0C, c.address), at(Memory::kL0A, a.address), at(Memory::kL0B, b.address), factor,
        sizes.cmatrixSource ? at(Memory::kBias, c.address >> 32) : LocalRef()},
       sizes, c.site);
}

void drain(Memory memory, const Bare& dst, const Bare& src, std::uint64_t sizes, std::uint64_t modes) {
  const Core::Enclosure name(Core::current(),
                             memory == Memory::kGm ? "copy_matrix_cc_to_gm" : "copy_matrix_cc_to_cbuf");
  require_plain_copy(field(modes, 39, 3) <= 1, dst.site);
  FixpipeOperands operands{at(Memory::kL0C, src.address), src.element, dst.element, field(modes, 43, 1) != 0,
                           in_gm(dst.address)};
  if (memory != Memory::kGm) operands.to_local = at(memory, dst.address);
  operands.uses_registers = true;
  AscendC::FixpipeParamsV220 layout(field(sizes, 4, 12), field(sizes, 16, 16), field(modes, 0, 16),
                                    field(sizes, 32, 32), field(modes, 39, 3) != 0);
  layout.unitFlag = field(modes, 32, 2);
  layout.quantPre = static_cast<builtins::QuantMode_t>(field(modes, 34, 5));
  layout.isChannelSplit = field(modes, 42, 1) != 0;
  fixpipe(operands, layout, dst.site);
}

}  // namespace

void copy_gm_to_cbuf(Bare dst, const volatile void* src, uint8_t /*sid*/, uint16_t rows, uint16_t row_blocks,
                     uint16_t src_gap, uint16_t dst_gap, builtins::pad_t padding) {
  const Core::Enclosure name(Core::current(), __func__);
  require_plain_copy(padding == builtins::PAD_NONE, dst.site);
  copy_blocks({in_l1(dst), in_gm(src), false, 1}, {rows, row_blocks, src_gap, dst_gap}, dst.site);
}

void copy_cbuf_to_gm(volatile void* dst, Bare src, uint8_t /*sid*/, uint16_t rows, uint16_t row_blocks,
                     uint16_t src_gap, uint16_t dst_gap) {
  const Core::Enclosure name(Core::current(), __func__);
  copy_blocks({in_l1(src), in_gm(dst), true, 1}, {rows, row_blocks, src_gap, dst_gap}, src.site);
}

void copy_cbuf_to_bt(uint64_t dst, Bare src, bool widens_halves, uint16_t rows, uint16_t length, uint16_t src_gap,
                     uint16_t dst_gap) {
  const Core::Enclosure name(Core::current(), __func__);
  (widens_halves ? copy_widening : copy_local_blocks)(at(Memory::kBias, dst), in_l1(src),
                                                      {rows, length, src_gap, dst_gap}, src.site);
}

void copy_cbuf_to_fbuf(Bare dst, Bare src, uint16_t rows, uint16_t length, uint16_t src_gap, uint16_t dst_gap) {
  const Core::Enclosure name(Core::current(), __func__);
  copy_local_blocks(at(Memory::kFixpipe, dst.address), in_l1(src), {rows, length, src_gap, dst_gap}, dst.site);
}

// Each of these macros defines the functions of one shape in cube_intrinsics.h.

#define CAIRN_TO_NZ(function, element_bytes)                                                                           \
  void function(Bare dst, const volatile void* src, uint8_t /*sid*/, uint16_t matrices, uint16_t rows,                 \
                uint16_t columns, uint16_t src_matrix_stride, uint16_t src_row_stride, uint16_t column_stride,         \
                uint16_t row_stride, uint16_t matrix_stride) {                                                         \
    const Core::Enclosure name(Core::current(), __func__);                                                             \
    copy_to_nz({in_l1(dst), in_gm(src), false, element_bytes},                                                         \
               {matrices, rows, columns, src_matrix_stride, src_row_stride, column_stride, row_stride, matrix_stride}, \
               dst.site);                                                                                              \
  }
CAIRN_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, 1)
CAIRN_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, 2)
CAIRN_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, 4)

#define CAIRN_FRACTALS_FROM_GM(function, memory)                                                          \
  void function(Bare dst, const volatile void* src, uint16_t first, uint8_t repeats, uint16_t src_stride, \
                uint16_t dst_gap, uint8_t sid, uint8_t descends) {                                        \
    const Core::Enclosure name(Core::current(), __func__);                                                \
    load_global_fractals(at(memory, dst.address), in_gm(src),                                             \
                         {first, repeats, src_stride, sid, dst_gap, false, descends}, dst.site);          \
  }
CAIRN_FRACTALS_FROM_GM(load_gm_to_cbuf, Memory::kL1)
CAIRN_FRACTALS_FROM_GM(load_gm_to_ca, Memory::kL0A)
CAIRN_FRACTALS_FROM_GM(load_gm_to_cb, Memory::kL0B)

#define CAIRN_FRACTALS(function, memory, bits)                                                              \
  void function(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, \
                uint8_t sid, bool transposes, uint8_t descends) {                                           \
    const Core::Enclosure name(Core::current(), __func__);                                                  \
    load_fractals(at(memory, dst.address), in_l1(src),                                                      \
                  {first, repeats, src_stride, sid, dst_gap, transposes, descends}, bits, dst.site);        \
  }
CAIRN_FRACTALS(load_cbuf_to_ca, Memory::kL0A, bits_of(dst))
CAIRN_FRACTALS(load_cbuf_to_cb, Memory::kL0B, bits_of(dst))
CAIRN_FRACTALS(load_cbuf_to_ca_s4, Memory::kL0A, 4)
CAIRN_FRACTALS(load_cbuf_to_cb_s4, Memory::kL0B, 4)

void load_cbuf_to_ca(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint8_t sid,
                     bool transposes) {
  load_cbuf_to_ca(dst, src, first, repeats, src_stride, 0, sid, transposes, 0);
}

void load_cbuf_to_cb(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint8_t sid,
                     bool transposes) {
  load_cbuf_to_cb(dst, src, first, repeats, src_stride, 0, sid, transposes, 0);
}

#define CAIRN_SQUARES(function, memory, bits)                                                               \
  void function(Bare dst, Bare src, uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap, \
                uint8_t descends, uint16_t gap_in_square) {                                                 \
    const Core::Enclosure name(Core::current(), __func__);                                                  \
    load_transposed(at(memory, dst.address), in_l1(src),                                                    \
                    {first, repeats, src_stride, dst_gap, gap_in_square, descends}, bits, dst.site);        \
  }
CAIRN_SQUARES(load_cbuf_to_ca_transpose, Memory::kL0A, bits_of(dst))
CAIRN_SQUARES(load_cbuf_to_cb_transpose, Memory::kL0B, bits_of(dst))
CAIRN_SQUARES(load_cbuf_to_cb_transpose_s4, Memory::kL0B, 4)

#define CAIRN_UNFOLD(function, memory, bits)                                                                    \
  void function(Bare dst, Bare src, uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row, \
                uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,     \
                uint8_t dilation_h, bool is_wide, bool is_tall, bool transposes, bool uses_right_map,           \
                uint16_t channels) {                                                                            \
    const Core::Enclosure name(Core::current(), __func__);                                                      \
    const uint32_t extents[] = {columns, rows, first_column, first_row};                                        \
    const uint32_t filter[] = {stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h};                 \
    load_image(at(memory, dst.address), in_l1(src),                                                             \
               {channels, transposes, false, is_wide, is_tall, uses_right_map, pack_fields(extents, 4, 16),     \
                pack_fields(filter, 6, 8)},                                                                     \
               bits, dst.site);                                                                                 \
  }
CAIRN_UNFOLD(img2colv2_cbuf_to_ca, Memory::kL0A, bits_of(dst))
CAIRN_UNFOLD(img2colv2_cbuf_to_cb, Memory::kL0B, bits_of(dst))
CAIRN_UNFOLD(img2colv2_cbuf_to_ca_s4, Memory::kL0A, 4)

void create_cbuf_matrix(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL1, dst, counts, value); }
void create_ca_matrix(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL0A, dst, counts, value); }
void create_cb_matrix(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL0B, dst, counts, value); }
void create_cbuf_matrix_bf16(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL1, dst, counts, value); }
void create_ca_matrix_bf16(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL0A, dst, counts, value); }
void create_cb_matrix_bf16(Bare dst, uint64_t counts, Pattern value) { fill(Memory::kL0B, dst, counts, value); }

void mad(Bare c, Bare a, Bare b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
         bool starts_from_bias, bool starts_from_zero) {
  multiply(__func__, c, a, b, a.element, {m, n, k, unit_flag, starts_from_bias, starts_from_zero}, aligns_k);
}

void mad_s4(Bare c, Bare a, Bare b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
            bool starts_from_bias, bool starts_from_zero) {
  multiply(__func__, c, a, b, Element::kInt4, {m, n, k, unit_flag, starts_from_bias, starts_from_zero}, aligns_k);
}

void mad(Bare c, Bare a, Bare b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool aligns_k,
         bool starts_from_bias, bool starts_from_zero) {
  c.address |= bias << 32;
  mad(c, a, b, m, k, n, unit_flag, aligns_k, starts_from_bias, starts_from_zero);
}

void mad(Bare c, Bare a, Bare b, uint16_t m, uint16_t k, uint16_t n, bool starts_from_zero) {
  mad(c, a, b, m, k, n, 0, false, false, starts_from_zero);
}

#define CAIRN_DRAIN(function, memory)                                                                              \
  void function(Bare dst, Bare src, uint64_t sizes, uint64_t modes) { drain(memory, dst, src, sizes, modes); }     \
  void function(Bare dst, Bare src, uint8_t /*sid*/, uint16_t columns, uint16_t rows, uint32_t dst_stride,         \
                uint16_t src_stride, uint8_t unit_flag, uint64_t quantisation, uint8_t relu, bool splits_channels, \
                bool is_row_major) {                                                                               \
    drain(memory, dst, src, field(columns, 0, 12) << 4 | uint64_t{rows} << 16 | uint64_t{dst_stride} << 32,        \
          src_stride | field(unit_flag, 0, 2) << 32 | std::min<uint64_t>(quantisation, 31) << 34 |                 \
              field(relu, 0, 3) << 39 | uint64_t{splits_channels} << 42 | uint64_t{is_row_major} << 43);           \
  }
CAIRN_DRAIN(copy_matrix_cc_to_gm, Memory::kGm)
CAIRN_DRAIN(copy_matrix_cc_to_cbuf, Memory::kL1)

void set_fmatrix(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kLeftFeatureMap, bits, site); }
void set_fmatrix_b(uint64_t bits, Site site) {
  set_cube_register(__func__, CubeRegister::kRightFeatureMap, bits, site);
}
void set_padding(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kPadding, bits, site); }
void set_l3d_rpt(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kRepeat, bits, site); }
void set_l1_3d_size(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kBoundary, bits, site); }
void set_nd_para(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kNdLayout, bits, site); }
void set_quant_pre(uint64_t bits, Site site) { set_cube_register(__func__, CubeRegister::kScale, bits, site); }

void set_fpc(uint64_t bits, Site site) {
  set_cube_register(__func__, CubeRegister::kScaleTable, field(bits, 8, 8) * 128, site);
  if (field(bits, 63, 1) != 0) clear_unit_flags(site);
}

}  // namespace cairn::sdk::raw
