// The raw intrinsics of the vector core, which the compiler knows without any #include.
//
// They are declared by the shape of their arguments and defined in the library, which keeps them cheap to compile.
// So their types are checked when they run. A `...` stands for flags that have no effect on this chip.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk::arguments {

template <class T>
inline constexpr Element kElementOf = [] {
  if constexpr (__is_integral(T)) {
    return static_cast<Element>(static_cast<int>(Element::kInt8) + 2 * __builtin_ctz(sizeof(T)) + __is_unsigned(T));
  }
  if (__is_same(T, _Float16)) return Element::kHalf;
  return __is_same(T, __bf16) ? Element::kBFloat16 : __is_same(T, float) ? Element::kFloat : Element::kOther;
}();

/// A __ubuf__ pointer: a bare address, or one from GetPhyAddr. It also notes where the call is written.
struct Ub {
  template <class T>
  Ub(T* pointer, Site site = Site())
      : address(reinterpret_cast<uintptr_t>(pointer)), element(kElementOf<__remove_cv(T)>), site(site) {}
  Ub(decltype(nullptr), Site site = Site()) : site(site) {}

  uintptr_t address = 0;
  Element element = Element::kOther;
  Site site;
};

/// A scalar of any type, which the call converts to that of its operands.
struct Number {
  template <class T, class = decltype(static_cast<float>(T()))>
  Number(T value) : element(kElementOf<T>) {
    if constexpr (kElementOf<T> >= Element::kHalf && kElementOf<T> != Element::kOther) {
      __builtin_memcpy(&bits, &value, sizeof value);
    } else {
      bits = __builtin_bit_cast(uint64_t, static_cast<double>(value));
      element = Element::kOther;
    }
  }

  uint64_t bits = 0;  ///< Of a half, a bfloat16_t or a float, or else of a double.
  Element element;
};

/// A mode, as a number or as any enumeration.
struct Code {
  template <class T, class = decltype(static_cast<uint8_t>(T()))>
  Code(T code) : value(static_cast<uint8_t>(code)) {}

  uint8_t value;
};

/// The four lists of a merge.
struct UbList {
  template <class T>
  UbList(T* const* lists) : pointers(static_cast<const void*>(lists)) {}

  const void* pointers;
};

// Strides count blocks of 32 B.
using Unary = void(Ub dst, Ub src, int64_t repeats, uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
                   uint16_t src_repeat, ...);
using Binary = void(Ub dst, Ub src0, Ub src1, int64_t repeats, uint8_t dst_block, uint8_t src0_block,
                    uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat, ...);
using WithScalar = void(Ub dst, Ub src, Number scalar, int64_t repeats, uint16_t dst_block, uint16_t src_block,
                        uint16_t dst_repeat, uint16_t src_repeat, ...);
using ToRegister = void(Ub src0, Ub src1, int64_t repeats, uint8_t dst_block, uint8_t src0_block, uint8_t src1_block,
                        uint8_t dst_repeat, uint8_t src0_repeat, uint8_t src1_repeat, ...);
using Reduce = void(Ub dst, Ub src, int64_t repeats, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat, ...);
using Load = void(Ub dst, const volatile void* src, uint8_t sid, uint16_t rows, uint32_t row_bytes,
                  uint8_t left_padding, uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap);
using Store = void(volatile void* dst, Ub src, uint8_t sid, uint16_t rows, uint32_t row_bytes, uint8_t left_padding,
                   uint8_t right_padding, uint32_t src_gap, uint32_t dst_gap);

CAIRN_EXPORT uint64_t load_around_cache(uintptr_t address, uint32_t bytes, Site site);
CAIRN_EXPORT void store_around_cache(uintptr_t address, uint32_t bytes, uint64_t bits, Site site);
CAIRN_EXPORT void refuse(const char* name, Site site);

}  // namespace cairn::sdk::arguments

// Kernels see this whole namespace, so it holds only the compiler's own names.
namespace cairn::sdk::raw {

using float16_t = _Float16;
using float32_t = float;

enum atomic_type_t { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t { ATOMIC_SUM };
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

CAIRN_VECTOR_CALL arguments::Unary vexp, vln, vabs, vsqrt, vrsqrt, vrec, vrelu, vnot, vcopy;
CAIRN_VECTOR_CALL arguments::Binary vadd, vsub, vmul, vdiv, vmax, vmin, vand, vor, vaddrelu, vsubrelu, vmla, vmadd,
    vmaddrelu, vadddeqrelu, vmulconv_f162s8, vmulconv_f162u8, vaddreluconv_f322f16, vaddreluconv_f162s8,
    vsubreluconv_f322f16, vsubreluconv_f162s8, vaddreluconv_s162s8, vsubreluconv_s162s8;
CAIRN_VECTOR_CALL arguments::WithScalar vadds, vmuls, vmaxs, vmins, vlrelu, vaxpy, vshl;
CAIRN_VECTOR_CALL void vshr(arguments::Ub dst, arguments::Ub src, arguments::Number places, int64_t repeats,
                            uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat,
                            bool rounds = false);
CAIRN_VECTOR_CALL void vector_dup(arguments::Ub dst, arguments::Number scalar, int64_t repeats, uint16_t dst_block,
                                  uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat, ...);

/// The last letter is the rounding: r to even, f down, c up, a away from zero, z toward zero, o to odd.
CAIRN_VECTOR_CALL arguments::Unary vconv_s42f16, vconv_s82f16, vconv_u82f16, vconv_s162f32, vconv_f162f32,
    vconv_bf162f32, vconv_s322s16, vconv_s322s64, vconv_s642s32, vconv_deq, vconv_deqs162b8h, vconv_deqs162b8l,
    vconv_vdeqs162b8h, vconv_vdeqs162b8l, vconv_s162f16, vconv_f162s4, vconv_f162s8, vconv_f162u8, vconv_s322f32,
    vconv_f322f16, vconv_f322f16o;
#define CAIRN_ROUNDINGS(name) name##r, name##f, name##c, name##a, name##z
CAIRN_VECTOR_CALL arguments::Unary CAIRN_ROUNDINGS(vconv_s162f16), CAIRN_ROUNDINGS(vconv_f162s4),
    CAIRN_ROUNDINGS(vconv_f162s8), CAIRN_ROUNDINGS(vconv_f162u8), CAIRN_ROUNDINGS(vconv_f162s16),
    CAIRN_ROUNDINGS(vconv_f162s32), CAIRN_ROUNDINGS(vconv_bf162s32), CAIRN_ROUNDINGS(vconv_s322f32),
    CAIRN_ROUNDINGS(vconv_f322s16), CAIRN_ROUNDINGS(vconv_f322s32), CAIRN_ROUNDINGS(vconv_f322s64),
    CAIRN_ROUNDINGS(vconv_f322f16), CAIRN_ROUNDINGS(vconv_f322bf16), CAIRN_ROUNDINGS(vconv_f322f32),
    CAIRN_ROUNDINGS(vconv_s642f32);
#undef CAIRN_ROUNDINGS

CAIRN_VECTOR_CALL arguments::Binary vcmpv_lt, vcmpv_gt, vcmpv_eq, vcmpv_le, vcmpv_ge, vcmpv_ne;
CAIRN_VECTOR_CALL arguments::WithScalar vcmpvs_lt, vcmpvs_gt, vcmpvs_eq, vcmpvs_le, vcmpvs_ge, vcmpvs_ne;
CAIRN_VECTOR_CALL arguments::ToRegister vcmp_lt, vcmp_gt, vcmp_eq, vcmp_le, vcmp_ge, vcmp_ne;
/// The compare register holds the bits in mode 0, the scalar in mode 1, where src1 is the bits, and their address in 2.
CAIRN_VECTOR_CALL void vsel(arguments::Ub dst, arguments::Ub src0, arguments::Ub src1, int64_t repeats,
                            uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                            uint8_t src0_repeat, uint8_t src1_repeat, arguments::Code mode = 0, ...);
CAIRN_VECTOR_CALL void get_cmpmask(arguments::Ub dst), set_cmpmask(arguments::Ub src);

CAIRN_VECTOR_CALL arguments::Reduce vcgadd, vcgmax, vcgmin, vcpadd;
/// With `accumulates`, the sum of all repeats goes to get_acc_val and dst is left alone.
CAIRN_VECTOR_CALL void vcadd(arguments::Ub dst, arguments::Ub src, int64_t repeats, uint16_t dst_repeat,
                             uint16_t src_block, uint16_t src_repeat, bool accumulates = false);
CAIRN_VECTOR_CALL void vcmax(arguments::Ub dst, arguments::Ub src, int64_t repeats, uint16_t dst_repeat,
                             uint16_t src_block, uint16_t src_repeat, Order_t order = VALUE_INDEX);
CAIRN_VECTOR_CALL void vcmin(arguments::Ub dst, arguments::Ub src, int64_t repeats, uint16_t dst_repeat,
                             uint16_t src_block, uint16_t src_repeat, Order_t order = VALUE_INDEX);
CAIRN_VECTOR_CALL int64_t get_acc_val(Site site = Site()), get_max_min_cnt(Site site = Site()),
    get_rsvd_cnt(Site site = Site()), get_vms4_sr(Site site = Site());

CAIRN_VECTOR_CALL void vbrcb(arguments::Ub dst, arguments::Ub src, uint16_t dst_block, uint16_t dst_repeat,
                             int64_t repeats);
CAIRN_VECTOR_CALL void vgather(arguments::Ub dst, arguments::Ub offsets, uint64_t base, uint16_t dst_repeat,
                               int64_t repeats);
CAIRN_VECTOR_CALL void vgatherb(arguments::Ub dst, arguments::Ub offsets, uint64_t base, uint16_t dst_repeat,
                                uint8_t dst_block, int64_t repeats);
CAIRN_VECTOR_CALL void vreducev2(arguments::Ub dst, arguments::Ub src0, arguments::Ub src1, uint16_t repeats,
                                 uint8_t src0_block, arguments::Code pattern, uint16_t src0_repeat,
                                 uint8_t src1_repeat);
CAIRN_VECTOR_CALL void vbitsort(arguments::Ub dst, arguments::Ub scores, arguments::Ub indices, int64_t repeats);
CAIRN_VECTOR_CALL void vmrgsort4(arguments::Ub dst, arguments::UbList lists, uint64_t lengths, uint64_t configuration);
CAIRN_VECTOR_CALL void vtranspose(arguments::Ub dst, arguments::Ub src);
CAIRN_VECTOR_CALL void set_va_reg_sb(ub_addr8_t target, const uint64_t* addresses, Site site = Site());
CAIRN_VECTOR_CALL void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat,
                                            uint16_t src_repeat, bool dst_high, bool src_high, Site site = Site());
CAIRN_VECTOR_CALL void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat,
                                             uint16_t src_repeat, Site site = Site());
CAIRN_VECTOR_CALL void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t src, int64_t repeats, uint16_t dst_repeat,
                                             uint16_t src_repeat, Site site = Site());

CAIRN_VECTOR_CALL void copy_gm_to_ubuf(arguments::Ub dst, const volatile void* src, uint8_t sid, uint16_t rows,
                                       uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap);
CAIRN_VECTOR_CALL void copy_ubuf_to_gm(volatile void* dst, arguments::Ub src, uint8_t sid, uint16_t rows,
                                       uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap);
CAIRN_VECTOR_CALL void copy_ubuf_to_ubuf(arguments::Ub dst, arguments::Ub src, uint8_t sid, uint16_t rows,
                                         uint16_t row_blocks, uint16_t src_gap, uint16_t dst_gap);
CAIRN_VECTOR_CALL arguments::Load copy_gm_to_ubuf_align_b8, copy_gm_to_ubuf_align_b16, copy_gm_to_ubuf_align_b32;
CAIRN_VECTOR_CALL arguments::Store copy_ubuf_to_gm_align_b8, copy_ubuf_to_gm_align_b16, copy_ubuf_to_gm_align_b32;

// Modes and registers, which the start of a cube kernel sets too.

CAIRN_EXPORT void set_vector_mask(uint64_t high, uint64_t low, Site site = Site());
CAIRN_EXPORT void set_mask_count(Site site = Site()), set_mask_norm(Site site = Site());
CAIRN_EXPORT void set_mov_pad_val(uint64_t bits, Site site = Site());
CAIRN_EXPORT void set_deqscale(uint64_t bits, Site site = Site());
template <class T, char (*)[__is_same(T, _Float16) ? 1 : -1] = nullptr>
void set_deqscale(T scale, Site site = Site()) {
  set_deqscale(uint64_t{__builtin_bit_cast(uint16_t, scale)}, site);
}
CAIRN_EXPORT void set_atomic_add(Site site = Site()), set_atomic_max(Site site = Site()),
    set_atomic_min(Site site = Site()), set_atomic_f32(Site site = Site()), set_atomic_f16(Site site = Site()),
    set_atomic_bf16(Site site = Site()), set_atomic_s32(Site site = Site()), set_atomic_s16(Site site = Site()),
    set_atomic_s8(Site site = Site());
/// Has the bits for saturation (48 and 59), the mask's mode (56) and the cube unit's modes (46, 47 and 51).
CAIRN_EXPORT int64_t get_ctrl(Site site = Site());
CAIRN_EXPORT void set_ctrl(uint64_t bits, Site site = Site());

CAIRN_EXPORT void dcci(const volatile void* address, uint64_t lines, uint64_t memory = CACHELINE_OUT,
                       Site site = Site());
/// Gives a pointer that scalar code may follow, and whose low 32 bits are the address.
CAIRN_EXPORT uint64_t get_imm(uint64_t address, Site site = Site());

/// Integers in GM, past the scalar cache. The offset counts bytes.
template <class T>
T ld_dev(T* address, int16_t offset, Site site = Site()) {
  return static_cast<T>(arguments::load_around_cache(reinterpret_cast<uintptr_t>(address) + offset, sizeof(T), site));
}
template <class T>
void st_dev(uint64_t value, T* address, int16_t offset, Site site = Site()) {
  arguments::store_around_cache(reinterpret_cast<uintptr_t>(address) + offset, sizeof(T), value, site);
}

CAIRN_EXPORT void set_st_atomic_cfg(atomic_type_t type, atomic_op_t operation);
/// Compiles, and is not supported when it runs.
template <class T>
void st_atomic(T /*value*/, T* /*address*/, Site site = Site()) {
  arguments::refuse("st_atomic", site);
}

// Templates, so as to lose to a function of the kernel's own.

/// Hints to the caches, which do nothing.
template <class = void>
void preload(const void* /*code*/, int64_t /*lines*/ = 1) {}
template <class = void>
int64_t get_icache_prl_st() {
  return 0;
}
template <class = void>
void dc_preload(const void* /*address*/, int64_t /*offset*/) {}

template <class = void>
constexpr uint64_t sbitset1(uint64_t bits, int64_t place) {
  return bits | uint64_t{1} << (place & 63);
}
template <class = void>
constexpr uint64_t sbitset0(uint64_t bits, int64_t place) {
  return bits & ~(uint64_t{1} << (place & 63));
}
template <class = void>
constexpr int64_t sff1(uint64_t bits) {
  return bits == 0 ? -1 : __builtin_ctzll(bits);
}
template <class = void>
constexpr int64_t sff0(uint64_t bits) {
  return sff1(~bits);
}
template <class = void>
constexpr int64_t bcnt1(uint64_t bits) {
  return __builtin_popcountll(bits);
}
template <class = void>
constexpr int64_t bcnt0(uint64_t bits) {
  return bcnt1(~bits);
}

}  // namespace cairn::sdk::raw

using namespace cairn::sdk::raw;
