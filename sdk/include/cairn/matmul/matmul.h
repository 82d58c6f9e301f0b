// Matmul: C = A B + bias on a cube core.
#pragma once

#include "cairn/matmul/object.h"
#include "kernel_operator.h"

namespace AscendC {

// The pack makes these lose to a kernel's own functions of the same names.
template <class T, class Divisor, class... None>
constexpr T CeilDiv(T dividend, Divisor divisor, None...) {
  return divisor == 0 ? 0 : static_cast<T>((dividend + divisor - 1) / divisor);
}
template <class T, class Unit, class... None>
constexpr T CeilAlign(T value, Unit unit, None...) {
  return unit == 0 ? 0 : static_cast<T>((value + unit - 1) / unit * unit);
}

/// Has no effect: requests do not travel through the workspace.
inline void clearWorkspace(const void* /*workspace*/) {}

namespace Impl::Detail {

#define CAIRN_MATMUL_POLICY(name, part)                                           \
  template <const auto& kConfig, class... Types>                                  \
  struct name {                                                                   \
    using BuiltIn = name;                                                         \
    static constexpr cairn::sdk::MatmulPart kPart = cairn::sdk::MatmulPart::part; \
  };
CAIRN_MATMUL_POLICY(MatmulPolicy, kAll)
CAIRN_MATMUL_POLICY(TrianUpperMatmulPolicy, kUpper)
CAIRN_MATMUL_POLICY(TrianLowerMatmulPolicy, kLower)
CAIRN_MATMUL_POLICY(NBuffer33MatmulPolicy, kAll)
#undef CAIRN_MATMUL_POLICY

}  // namespace Impl::Detail

using MatmulStore = void (*)(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);
using MatmulLoad = void (*)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);

template <MatmulStore kStore = nullptr, MatmulLoad kLoadA = nullptr, MatmulLoad kLoadB = nullptr>
class MatmulCallBackFunc {
  using LocalRef = cairn::sdk::LocalRef;

  template <MatmulLoad kLoad>
  static void load(const LocalRef& to, const void* matrix, int row, int column, int rows, int columns, uint64_t info,
                   uint64_t data) {
    kLoad(LocalTensor<int8_t>(to), matrix, row, column, rows, columns, info, data);
  }
  static void store(const void* to, const LocalRef& from, const DataCopyOutParams* layout, uint64_t info,
                    uint64_t data) {
    kStore(to, LocalTensor<int8_t>(from), layout, info, data);
  }

 public:
  /// Cairn's own.
  static constexpr cairn::sdk::MatmulCallbacks untyped() {
    cairn::sdk::MatmulCallbacks callbacks;
    if constexpr (kStore != nullptr) callbacks.store = store;
    if constexpr (kLoadA != nullptr) callbacks.load_a = load<kLoadA>;
    if constexpr (kLoadB != nullptr) callbacks.load_b = load<kLoadB>;
    return callbacks;
  }
};

#define CAIRN_MATMUL_TEMPLATE                                                          \
  template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM, \
            class Callbacks = MatmulCallBackFunc<>,                                    \
            template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
#define CAIRN_MATMUL_OBJECT \
  cairn::sdk::MatmulObject<A, B, C, Bias, kConfig, Callbacks, Policy<kConfig, void, A, B, C, Bias>>

/// The object that a cube core drives itself.
CAIRN_MATMUL_TEMPLATE
class MatmulImpl : public CAIRN_MATMUL_OBJECT {
 public:
  void SetBatchNum(int32_t a, int32_t b) {
    batch_a_ = a;
    batch_b_ = b;
  }

  template <template <class> class Tensor>
  void IterateBatch(const Tensor<typename C::T>& c, bool accumulates, uint8_t atomic, bool is_sequential,
                    uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t /*c_stride*/ = 0,
                    cairn::sdk::Site site = cairn::sdk::Site()) {
    cairn::sdk::iterate_matmul_batch(this->state(), {cairn::sdk::matmul_tensor(c), atomic, is_sequential},
                                     {batch_a_, batch_b_, a_stride, b_stride, accumulates},
                                     cairn::sdk::MatmulAnswer::kNow, site);
  }

 private:
  uint32_t batch_a_ = 0;  ///< 0 for the tiling's.
  uint32_t batch_b_ = 0;
};

/// The object through which a vector core has its cube core compute.
CAIRN_MATMUL_TEMPLATE
class MatmulClient : public CAIRN_MATMUL_OBJECT {
  using Object = CAIRN_MATMUL_OBJECT;
  using Result = typename C::T;
  using Site = cairn::sdk::Site;

 public:
  using Object::GetTensorC;

  template <bool kSync = true>
  GlobalTensor<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false, Site site = Site()) {
    const TCubeTiling& tiling = this->state().problem.tiling;
    return tensor_at(cairn::sdk::await_matmul_result(this->state(), site), tiling.baseM * tiling.baseN);
  }
  void AsyncGetTensorC(const LocalTensor<Result>& c, Site site = Site()) {
    cairn::sdk::get_matmul_result(this->state(), {cairn::sdk::matmul_tensor(c)}, {}, site);
  }
  /// Has no effect: the copy to UB is always ordered before the vector unit.
  void WaitGetTensorC() {}

  template <bool kSync = true, bool kAwaited = false, template <class> class Tensor>
  void IterateBatch(const Tensor<Result>& c, uint32_t a, uint32_t b, bool is_sequential, uint32_t a_stride = 0,
                    uint32_t b_stride = 0, uint32_t /*c_stride*/ = 0, bool accumulates = false, uint8_t atomic = 0,
                    Site site = Site()) {
    cairn::sdk::iterate_matmul_batch(this->state(), {cairn::sdk::matmul_tensor(c), atomic, is_sequential},
                                     {a, b, a_stride, b_stride, accumulates}, Object::answer_of(kSync, kAwaited), site);
  }
  template <bool kSync = true, bool kAwaited = false>
  void IterateNBatch(uint32_t loops, uint32_t a, uint32_t b, bool is_sequential, uint32_t a_stride = 0,
                     uint32_t b_stride = 0, uint32_t /*c_stride*/ = 0, bool accumulates = false, uint8_t atomic = 0,
                     Site site = Site()) {
    cairn::sdk::iterate_matmul_batches(this->state(), {a, b, a_stride, b_stride, accumulates, loops},
                                       {{}, atomic, is_sequential}, Object::answer_of(kSync, kAwaited), site);
  }
  void WaitIterateBatch(Site site = Site()) { cairn::sdk::await_matmul("WaitIterateBatch", this->state(), site); }

  template <bool kSync = true>
  GlobalTensor<Result> GetBatchTensorC(uint32_t a, uint32_t b, bool /*is_sequential*/ = false, Site site = Site()) {
    const cairn::sdk::MatmulShape& single = this->state().problem.single;
    return tensor_at(cairn::sdk::await_matmul_batch(this->state(), {a, b}, nullptr, site),
                     uint64_t{a > b ? a : b} * single.m * single.n);
  }
  template <bool kSync = true>
  void GetBatchTensorC(const LocalTensor<Result>& c, uint32_t a, uint32_t b, bool /*is_sequential*/ = false,
                       Site site = Site()) {
    const cairn::sdk::MatmulTensor in_ub = cairn::sdk::matmul_tensor(c);
    cairn::sdk::await_matmul_batch(this->state(), {a, b}, &in_ub, site);
  }
  template <bool kSync = true>
  GlobalTensor<Result> GetBatchC(uint32_t a, uint32_t b, bool is_sequential = false, Site site = Site()) {
    return GetBatchTensorC(a, b, is_sequential, site);
  }
  template <bool kSync = true>
  void GetBatchC(const LocalTensor<Result>& c, uint32_t a, uint32_t b, bool is_sequential = false, Site site = Site()) {
    GetBatchTensorC(c, a, b, is_sequential, site);
  }

 private:
  static GlobalTensor<Result> tensor_at(cairn::sdk::GlobalRef place, uint64_t count) {
    GlobalTensor<Result> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<Result*>(place.address), count);
    return tensor;
  }
};

#ifdef ASCENDC_CUBE_ONLY
CAIRN_MATMUL_TEMPLATE using Matmul = MatmulImpl<A, B, C, Bias, kConfig, Callbacks, Policy>;
#else
/// MatmulImpl if ASCENDC_CUBE_ONLY is defined, else MatmulClient.
CAIRN_MATMUL_TEMPLATE using Matmul = MatmulClient<A, B, C, Bias, kConfig, Callbacks, Policy>;
#endif

#undef CAIRN_MATMUL_TEMPLATE
#undef CAIRN_MATMUL_OBJECT

}  // namespace AscendC

namespace cairn::sdk {

inline void init_matmuls(MatmulGroup& /*group*/, Site /*site*/) {}

template <class Object, class... Rest>
void init_matmuls(MatmulGroup& group, Site site, Object& object, const TCubeTiling* tiling = nullptr, Rest&&... rest) {
  static_assert(sizeof...(rest) < 2 * kMostMatmuls, "too many Matmul objects");
  object.Init(tiling, nullptr, site);
  group.states[group.count++] = &object.state();
  init_matmuls(group, site, rest...);
}

/// While it lives on a vector core, the cube core serves that core's Matmul objects.
class MatmulService {
 public:
  template <class... Arguments>
  MatmulService(Site site, const void* /*pipe*/, void* workspace, Arguments&&... objects_and_tilings) : site_(site) {
    init_matmuls(group_, site, objects_and_tilings...);
    has_served_ = open_matmul_service(group_, workspace, site);
  }
  ~MatmulService() { leave_matmul_service(group_, site_); }
  MatmulService(const MatmulService&) = delete;
  MatmulService& operator=(const MatmulService&) = delete;

  bool has_served() const { return has_served_; }

 private:
  MatmulGroup group_;
  Site site_;
  bool has_served_;
};

template <class... Arguments>
void register_matmuls(Site site, const void* /*pipe*/, void* /*workspace*/, Arguments&&... objects_and_tilings) {
  MatmulGroup group;
  init_matmuls(group, site, objects_and_tilings...);
}

}  // namespace cairn::sdk

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(...) cairn::sdk::register_matmuls(cairn::sdk::Site(), __VA_ARGS__);
#else
/// In a mixed kernel the cube core stays here to serve the vector cores, and then returns from the function.
#define REGIST_MATMUL_OBJ(...)                                                    \
  const cairn::sdk::MatmulService cairn_matmuls(cairn::sdk::Site{}, __VA_ARGS__); \
  if (cairn_matmuls.has_served()) {                                               \
    return;                                                                       \
  }
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
