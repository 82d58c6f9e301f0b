// The raw intrinsics that reduce, gather, sort, transpose or copy.
#include <algorithm>
#include <cstring>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/sort_calls.h"
#include "cairn/ascendc/transpose_calls.h"
#include "emu/core.h"
#include "emu/vector/raw/operands.h"

namespace cairn::sdk::raw {

using emu::Core;
using vec::Group;
using vec::Reducer;

namespace {

struct ReductionStrides {
  std::uint16_t dst_repeat, src_block, src_repeat;
};

void reduce(const char* name, Reducer reducer, Group group, const Ub& dst, const Ub& src, std::int64_t repeats,
            ReductionStrides strides, Order_t order = ONLY_VALUE) {
  if (!takes(name, src, kFloats)) return;
  vec::reduce_groups({name, reducer, over(repeats), operand(dst, 1, strides.dst_repeat),
                      operand(src, strides.src_block, strides.src_repeat), static_cast<vec::Order>(order)},
                     group, dst.site);
}

/// Each side has its 16 addresses in two registers.
void transpose_by_registers(vec::BlockTranspose call, ub_addr8_t dst, ub_addr8_t src, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  core.require_range("the register of dst", dst, VA0, VA6);
  core.require_range("the register of src", src, VA0, VA6);
  const auto& registers = core.vector_state().address_registers;
  for (int block = 0; block < vec::kTransposedBlocks; ++block) {
    call.dst[block] = ub_at(registers[dst + block / 8][block % 8]);
    call.src[block] = ub_at(registers[src + block / 8][block % 8]);
  }
  vec::transpose_blocks(call, site);
}

Transfer transfer(const Ub& local, const volatile void* global, bool is_store, std::uint32_t element_bytes = 1) {
  const auto address = reinterpret_cast<std::uintptr_t>(global);
  return {ub_at(local.address), {address, address}, is_store, element_bytes};
}

}  // namespace

// NOLINTBEGIN(modernize-avoid-variadic-functions, cert-dcl50-cpp): the header says why.
#define CAIRN_REDUCTION(name, reducer, group)                                                                     \
  void name(Ub dst, Ub src, int64_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat, ...) { \
    reduce(#name, Reducer::reducer, Group::group, dst, src, repeats, {dst_repeat, src_block, src_repeat});        \
  }
CAIRN_REDUCTION(vcgadd, kSum, kBlock)
CAIRN_REDUCTION(vcgmax, kMax, kBlock)
CAIRN_REDUCTION(vcgmin, kMin, kBlock)
CAIRN_REDUCTION(vcpadd, kSum, kPair)
// NOLINTEND(modernize-avoid-variadic-functions, cert-dcl50-cpp)

void vcadd(Ub dst, Ub src, int64_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
           bool accumulates) {
  reduce("vcadd", Reducer::kSum, accumulates ? Group::kAll : Group::kRepeat, dst, src, repeats,
         {dst_repeat, src_block, src_repeat});
}

void vcmax(Ub dst, Ub src, int64_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
           Order_t order) {
  reduce("vcmax", Reducer::kMax, Group::kRepeat, dst, src, repeats, {dst_repeat, src_block, src_repeat}, order);
}

void vcmin(Ub dst, Ub src, int64_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
           Order_t order) {
  reduce("vcmin", Reducer::kMin, Group::kRepeat, dst, src, repeats, {dst_repeat, src_block, src_repeat}, order);
}

int64_t get_acc_val(Site site) { return vec::reduction_result("get_acc_val", vec::Result::kSum, site); }

int64_t get_max_min_cnt(Site site) {
  const std::uint64_t value = vec::reduction_result("get_max_min_cnt", vec::Result::kExtreme, site);
  const std::uint64_t index = vec::reduction_result("get_max_min_cnt", vec::Result::kExtremeIndex, site);
  return static_cast<std::int64_t>(index << 32 | value);
}

int64_t get_rsvd_cnt(Site site) { return vec::reduction_result("get_rsvd_cnt", vec::Result::kKept, site); }

int64_t get_vms4_sr(Site site) { return static_cast<std::int64_t>(vec::merged_counts("get_vms4_sr", site)); }

void vbrcb(Ub dst, Ub src, uint16_t dst_block, uint16_t dst_repeat, int64_t repeats) {
  if (!takes("vbrcb", dst, kMovable)) return;
  const Core::Enclosure named(Core::current(), "vbrcb");
  vec::broadcast_blocks(operand(dst, dst_block, dst_repeat), ub_at(src.address), repeats, dst.site);
}

void vgather(Ub dst, Ub offsets, uint64_t base, uint16_t dst_repeat, int64_t repeats) {
  if (!takes("vgather", dst, kMovable)) return;
  const Core::Enclosure named(Core::current(), "vgather");
  vec::gather(operand(dst, 1, dst_repeat), ub_at(0), ub_at(offsets.address), static_cast<std::uint32_t>(base),
              over(repeats), dst.site);
}

void vgatherb(Ub dst, Ub offsets, uint64_t base, uint16_t dst_repeat, uint8_t dst_block, int64_t repeats) {
  if (!takes("vgatherb", dst, kMovable)) return;
  const Core::Enclosure named(Core::current(), "vgatherb");
  vec::gather_blocks(operand(dst, std::max<int>(dst_block, 1), dst_repeat), ub_at(base), ub_at(offsets.address),
                     repeats, dst.site);
}

void vreducev2(Ub dst, Ub src0, Ub src1, uint16_t repeats, uint8_t src0_block, Code pattern, uint16_t src0_repeat,
               uint8_t src1_repeat) {
  if (!takes("vreducev2", src0, kMovable)) return;
  const Core::Enclosure named(Core::current(), "vreducev2");
  const emu::VectorState& state = Core::current().vector_state();
  const vec::Operand own_pattern = operand(src1, 1, src1_repeat);
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(state.mask_low, UINT32_MAX));
  vec::gather_mask({ub_at(dst.address), operand(src0, src0_block, src0_repeat), repeats, state.counter_mode, count,
                    pattern.value, pattern.value == 0 ? &own_pattern : nullptr, true},
                   dst.site);
}

void vbitsort(Ub dst, Ub scores, Ub indices, int64_t repeats) {
  if (!takes("vbitsort", scores, kFloats)) return;
  vec::sort_groups("vbitsort", scores.element, ub_at(dst.address), ub_at(scores.address), ub_at(indices.address),
                   repeats, dst.site);
}

void vmrgsort4(Ub dst, UbList lists, uint64_t lengths, uint64_t configuration) {
  if (!takes("vmrgsort4", dst, kFloats)) return;
  vec::Merge call{.name = "vmrgsort4",
                  .element = dst.element,
                  .dst = ub_at(dst.address),
                  .valid_lists = static_cast<std::uint32_t>(configuration >> 8 & 15),
                  .stops_when_exhausted = (configuration >> 12 & 1) != 0,
                  .repeats = static_cast<std::int64_t>(configuration & 255)};
  for (int list = 0; list < vec::kMergedLists; ++list) {
    if ((call.valid_lists >> list & 1) == 0) continue;
    call.lists[list] = ub_at(static_cast<const std::uintptr_t*>(lists.pointers)[list]);
    call.lengths[list] = lengths >> 16 * list & 0xFFFF;
  }
  vec::merge_lists(call, dst.site);
}

void vtranspose(Ub dst, Ub src) {
  if (!takes("vtranspose", dst, types_of({Element::kInt16, Element::kUInt16, Element::kHalf}))) return;
  vec::transpose_square("vtranspose", ub_at(dst.address), ub_at(src.address), dst.site);
}

void set_va_reg_sb(ub_addr8_t target, const uint64_t* addresses, Site site) {
  if (Core::skips(CoreKind::kVector, "set_va_reg_sb", site)) return;
  Core& core = Core::begin("set_va_reg_sb", Pipe::kScalar, site);
  core.require_range("the register", target, VA0, VA7);
  for (std::uint32_t& address : core.vector_state().address_registers[target]) address = *addresses++ & UINT32_MAX;
  core.issue();
}

void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat, uint16_t src_repeat,
                          bool dst_high, bool src_high, Site site) {
  transpose_by_registers({"scatter_vnchwconv_b8", 1, repeats, dst_repeat, src_repeat, dst_high, src_high}, dst, src,
                         site);
}

void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat, uint16_t src_repeat,
                           Site site) {
  transpose_by_registers({"scatter_vnchwconv_b16", 2, repeats, dst_repeat, src_repeat}, dst, src, site);
}

void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat, uint16_t src_repeat,
                           Site site) {
  transpose_by_registers({"scatter_vnchwconv_b32", 4, repeats, dst_repeat, src_repeat}, dst, src, site);
}

void copy_gm_to_ubuf(Ub dst, const volatile void* src, uint8_t /*sid*/, uint16_t rows, uint16_t row_blocks,
                     uint16_t src_gap, uint16_t dst_gap) {
  const Core::Enclosure named(Core::current(), "copy_gm_to_ubuf");
  copy_blocks(transfer(dst, src, false), {rows, row_blocks, src_gap, dst_gap}, dst.site);
}

void copy_ubuf_to_gm(volatile void* dst, Ub src, uint8_t /*sid*/, uint16_t rows, uint16_t row_blocks, uint16_t src_gap,
                     uint16_t dst_gap) {
  const Core::Enclosure named(Core::current(), "copy_ubuf_to_gm");
  copy_blocks(transfer(src, dst, true), {rows, row_blocks, src_gap, dst_gap}, src.site);
}

void copy_ubuf_to_ubuf(Ub dst, Ub src, uint8_t /*sid*/, uint16_t rows, uint16_t row_blocks, uint16_t src_gap,
                       uint16_t dst_gap) {
  const Core::Enclosure named(Core::current(), "copy_ubuf_to_ubuf");
  copy_local_blocks(ub_at(dst.address), ub_at(src.address), {rows, row_blocks, src_gap, dst_gap}, dst.site);
}

#define CAIRN_UNALIGNED_COPIES(bits)                                                                                  \
  void copy_gm_to_ubuf_align_b##bits(Ub dst, const volatile void* src, uint8_t, uint16_t rows, uint32_t row_bytes,    \
                                     uint8_t left_padding, uint8_t right_padding, uint32_t src_gap,                   \
                                     uint32_t dst_gap) {                                                              \
    const Core::Enclosure named(Core::current(), "copy_gm_to_ubuf_align_b" #bits);                                    \
    copy_padded(transfer(dst, src, false, (bits) / 8), {rows, row_bytes, src_gap, dst_gap, 0},                        \
                {false, left_padding, right_padding, 0}, dst.site);                                                   \
  }                                                                                                                   \
  void copy_ubuf_to_gm_align_b##bits(volatile void* dst, Ub src, uint8_t, uint16_t rows, uint32_t row_bytes, uint8_t, \
                                     uint8_t, uint32_t src_gap, uint32_t dst_gap) {                                   \
    const Core::Enclosure named(Core::current(), "copy_ubuf_to_gm_align_b" #bits);                                    \
    copy_padded(transfer(src, dst, true), {rows, row_bytes, src_gap, dst_gap, 0}, {}, src.site);                      \
  }
CAIRN_UNALIGNED_COPIES(8)
CAIRN_UNALIGNED_COPIES(16)
CAIRN_UNALIGNED_COPIES(32)

}  // namespace cairn::sdk::raw
