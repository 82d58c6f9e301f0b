// What Matmul and MatmulImpl have in common.
#pragma once

#include "cairn/ascendc/pipe.h"
#include "cairn/matmul/calls.h"
#include "cairn/matmul/config.h"

namespace cairn::sdk {

template <class Type, class = void>
inline constexpr bool kIsSparse = false;
template <class Type>
inline constexpr bool kIsSparse<Type, decltype(void(Type::indexPosition))> = true;

template <class Type>
constexpr MatrixKind matrix_kind() {
  return {element_of<typename Type::T>(), Type::format, Type::layout, Type::ibShare, Type::isTrans};
}

constexpr MatmulApiStaticTiling constants_of(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling constants_of(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

template <class T>
MatmulTensor matmul_tensor(const AscendC::GlobalTensor<T>& tensor, bool is_transposed = false) {
  return {MatmulTensor::Source::kGlobal, is_transposed, tensor.ref(), {}};
}
template <class T>
MatmulTensor matmul_tensor(const AscendC::LocalTensor<T>& tensor) {
  return {MatmulTensor::Source::kLocal, false, {}, tensor.ref(), tensor.GetLength()};
}

template <class A, class B, class C, class Bias, const auto& kConfig, class Callbacks, class Policy>
class MatmulObject {
  static_assert(std::is_same_v<Policy, typename Policy::BuiltIn>, "not supported by Cairn: a custom MatmulPolicy");

 protected:
  template <class T>
  using Global = AscendC::GlobalTensor<T>;
  template <class T>
  using Local = AscendC::LocalTensor<T>;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;

  MatmulObject() {}

  void Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/ = nullptr, Site site = Site()) {
    static constexpr MatmulKind kKind = {matrix_kind<A>(),      matrix_kind<B>(),    matrix_kind<C>(),
                                         element_of<BiasT>(),   kIsSparse<B>,        Policy::kPart,
                                         constants_of(kConfig), Callbacks::untyped()};
    init_matmul(state_, kKind, tiling, site);
  }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0) {
    state_.problem.whole = {m, n, ka, kb, c_columns};
  }
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    MatmulShape& single = state_.problem.single;
    single = {m == -1 ? single.m : m, n == -1 ? single.n : n, k == -1 ? single.k : k};
    state_.restarts = true;
  }

  void SetTensorA(const Global<SrcAT>& a, bool is_transposed = false) {
    state_.problem.a = matmul_tensor(a, is_transposed);
    state_.restarts = true;
  }
  void SetTensorB(const Global<SrcBT>& b, bool is_transposed = false) {
    state_.problem.b = matmul_tensor(b, is_transposed);
    state_.restarts = true;
  }
  void SetTensorA(const Local<SrcAT>& a, bool is_transposed = false, Site site = Site()) {
    set_matmul_local("SetTensorA", state_, state_.problem.a, a.ref(), a.GetLength(), site);
    state_.problem.a.is_transposed = is_transposed;
    state_.restarts = true;
  }
  void SetTensorB(const Local<SrcBT>& b, bool is_transposed = false, Site site = Site()) {
    set_matmul_local("SetTensorB", state_, state_.problem.b, b.ref(), b.GetLength(), site);
    state_.problem.b.is_transposed = is_transposed;
    state_.restarts = true;
  }
  void SetTensorA(SrcAT value) { set_value(state_.problem.a, &value, sizeof(value)); }
  void SetTensorB(SrcBT value) { set_value(state_.problem.b, &value, sizeof(value)); }
  void SetSparseIndex(const Global<uint8_t>& index) { state_.problem.sparse_index = matmul_tensor(index); }

  void SetBias(const Global<BiasT>& bias) { state_.problem.bias = matmul_tensor(bias); }
  void SetBias(const Local<BiasT>& bias, Site site = Site()) {
    set_matmul_local("SetBias", state_, state_.problem.bias, bias.ref(), bias.GetLength(), site);
  }
  void DisableBias() { state_.problem.bias = {}; }
  void ClearBias() { DisableBias(); }

  void SetQuantScalar(uint64_t scale) {
    state_.problem.scales.source = MatmulTensor::Source::kValue;
    state_.problem.scales.bits = scale;
  }
  void SetQuantVector(const Global<uint64_t>& scales) { state_.problem.scales = matmul_tensor(scales); }
  void SetQuantVector(const Local<uint64_t>& scales, Site site = Site()) {
    set_matmul_local("SetQuantVector", state_, state_.problem.scales, scales.ref(), scales.GetLength(), site);
  }

  void SetHF32(bool is_on = false, int32_t rounding = 0) {
    state_.problem.is_hf32 = is_on;
    state_.problem.hf32_ties_away = rounding != 0;
  }
  void SetUserDefInfo(uint64_t info) { state_.problem.user_info = info; }
  void SetSelfDefineData(uint64_t data) { state_.problem.user_data = data; }
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return state_.role == MatmulRole::kClient ? get_subblockid() : sub_block_; }

  template <class T>
  void SetWorkspace(const Global<T>& workspace) {
    state_.workspace = workspace.ref();
  }
  template <class T>
  void SetWorkspace(const T* workspace, int /*size*/) {
    state_.workspace = {reinterpret_cast<uintptr_t>(workspace), reinterpret_cast<uintptr_t>(workspace)};
  }
  /// Has no effect: on this chip Matmul needs no UB.
  void SetLocalWorkspace(const Local<uint8_t>& /*scratch*/) {}

  template <bool kSync = true>
  bool Iterate(bool accumulates = false, Site site = Site()) {
    return iterate_matmul(state_, kSync, accumulates, nullptr, site);
  }
  template <bool kSync = true, class T>
  bool Iterate(bool accumulates, const Local<T>& result, Site site = Site()) {
    return iterate_matmul(state_, kSync, accumulates, &result.ref(), site);
  }

  template <bool kSync = true>
  void GetTensorC(const Global<DstT>& c, uint8_t atomic = 0, bool is_sequential = false, Site site = Site()) {
    get_matmul_result(state_, {matmul_tensor(c), atomic, is_sequential}, {}, site);
  }
  template <bool kSync = true, bool kPads = false>
  void GetTensorC(const Local<DstT>& c, uint8_t atomic = 0, bool is_sequential = false, uint32_t rows = 0,
                  uint32_t columns = 0, uint32_t source_gap = 0, uint32_t gap = 0, Site site = Site()) {
    get_matmul_result(state_, {matmul_tensor(c), atomic, is_sequential}, {kPads ? rows : 0, columns, source_gap, gap},
                      site);
  }
  template <bool kSync = true>
  void GetTensorC(const Global<DstT>& c, const Local<DstT>& in_ub, uint8_t atomic = 0, bool is_sequential = false,
                  Site site = Site()) {
    get_matmul_result_twice(state_, {matmul_tensor(c), atomic, is_sequential}, matmul_tensor(in_ub), site);
  }

  template <bool kSync = true>
  void IterateAll(const Global<DstT>& c, uint8_t atomic = 0, bool is_sequential = false, bool is_awaited = false,
                  bool is_fake = false, Site site = Site()) {
    const MatmulOutput output{matmul_tensor(c), atomic, is_sequential};
    iterate_matmul_all(state_, is_fake ? nullptr : &output, answer_of(kSync, is_awaited), site);
  }
  template <bool kSync = true>
  void IterateAll(const Local<DstT>& c, uint8_t atomic = 0, Site site = Site()) {
    const MatmulOutput output{matmul_tensor(c), atomic};
    iterate_matmul_all(state_, &output, MatmulAnswer::kNow, site);
  }
  void WaitIterateAll(Site site = Site()) { await_matmul("WaitIterateAll", state_, site); }

  void End(Site site = Site()) { end_matmul(state_, site); }

  template <bool = true>
  CAIRN_NOT_SUPPORTED("Matmul::GetOffsetC")
  MatrixOffset GetOffsetC();
  template <class... Arguments>
  CAIRN_NOT_SUPPORTED("Matmul::SetAntiQuantScalar")
  void SetAntiQuantScalar(const Arguments&...);
  template <class... Arguments>
  CAIRN_NOT_SUPPORTED("Matmul::SetAntiQuantVector")
  void SetAntiQuantVector(const Arguments&...);

  /// Cairn's own.
  MatmulState& state() { return state_; }

 protected:
  static constexpr MatmulAnswer answer_of(bool is_sync, bool is_awaited) {
    if (is_sync) return MatmulAnswer::kNow;
    return is_awaited ? MatmulAnswer::kOnWait : MatmulAnswer::kNever;
  }

 private:
  void set_value(MatmulTensor& operand, const void* value, size_t bytes) {
    operand = {};
    operand.source = MatmulTensor::Source::kValue;
    __builtin_memcpy(&operand.bits, value, bytes);
    state_.restarts = true;
  }

  MatmulState state_;
  uint8_t sub_block_ = 0;
};

}  // namespace cairn::sdk
