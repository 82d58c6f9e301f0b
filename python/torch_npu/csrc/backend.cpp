// PyTorch's `npu` device on Cairn's emulator: allocation, copies, fills and views, and no arithmetic.
// It is compiled on first use, against the PyTorch that will load it.
#define TORCH_ASSERT_ONLY_METHOD_OPERATORS

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/is_set_to_native.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "acl/acl.h"
#include "cairn/device.h"

namespace {

using at::Tensor;
using std::optional;

constexpr auto kNpu = c10::DeviceType::PrivateUse1;

// Read as the library loads, before any code of a submission runs.
const bool kFallsBackToCpu = [] {
  const char* setting = std::getenv("CAIRN_CPU_FALLBACK");
  return setting != nullptr && std::string(setting) == "1";
}();

c10::Device the_device() { return {kNpu, 0}; }

void check(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* cause = aclGetRecentErrMsg();
  TORCH_CHECK(false, "npu error ", status, ": ", cause != nullptr ? cause : "");
}

void copy_bytes(void* to, const void* from, std::size_t bytes, aclrtMemcpyKind kind) {
  if (bytes > 0) check(aclrtMemcpy(to, bytes, from, bytes, kind));
}

/// Nothing is recycled: each tensor is its own allocation, so it has exact bounds and starts poisoned.
struct DeviceAllocator final : c10::Allocator {
  static void release(void* data) {
    if (data != nullptr) aclrtFree(data);
  }
  c10::DataPtr allocate(std::size_t bytes) override {
    void* data = nullptr;
    TORCH_CHECK_WITH(OutOfMemoryError, bytes == 0 || aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == 0,
                     "npu out of memory: cannot allocate ", bytes, " bytes");
    return {data, data, &release, the_device()};
  }
  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    copy_bytes(to, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE);
  }
} allocator;

void grow_storage(const c10::Storage& storage, std::size_t bytes) {
  if (bytes <= storage.nbytes()) return;
  c10::DataPtr larger = allocator.allocate(bytes);
  allocator.copy_data(larger.get(), storage.data(), storage.nbytes());
  storage.set_data_ptr_noswap(std::move(larger));
  storage.set_nbytes(bytes);
}

struct DeviceGuard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kNpu; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return the_device(); }
  void setDevice(c10::Device device) const override {
    TORCH_CHECK(device.index() <= 0, "there is no ", device, ": Cairn emulates one device");
  }
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return the_device();
  }
  c10::Stream getStream(c10::Device) const override { return c10::Stream(c10::Stream::DEFAULT, the_device()); }
  c10::Stream getDefaultStream(c10::Device device) const override { return getStream(device); }
  c10::Stream exchangeStream(c10::Stream stream) const override { return getStream(stream.device()); }
  bool queryStream(const c10::Stream&) const override { return true; }
  void synchronizeStream(const c10::Stream&) const override { check(aclrtSynchronizeDevice()); }
};

struct DeviceHooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, std::size_t bytes) const override {
    grow_storage(storage, bytes);
  }
} hooks;

C10_REGISTER_GUARD_IMPL(PrivateUse1, DeviceGuard);

Tensor empty(c10::IntArrayRef sizes, optional<at::ScalarType> dtype, optional<at::Layout> = {},
             optional<at::Device> device = {}, optional<bool> = {}, optional<at::MemoryFormat> format = {}) {
  DeviceGuard().setDevice(device.value_or(the_device()));
  return at::detail::empty_generic(sizes, &allocator, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                   c10::dtype_or_default(dtype), format);
}

Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, optional<at::ScalarType> dtype,
                     optional<at::Layout>, optional<at::Device> device, optional<bool>) {
  DeviceGuard().setDevice(device.value_or(the_device()));
  return at::detail::empty_strided_generic(
      sizes, strides, &allocator, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::dtype_or_default(dtype));
}

const Tensor& resize(const Tensor& self, c10::IntArrayRef sizes, optional<at::MemoryFormat> format = {}) {
  if (self.sizes() != sizes) {
    self.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
    grow_storage(self.storage(), (self.storage_offset() + self.numel()) * self.element_size());
  }
  if (format) self.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  return self;  // NOLINT(bugprone-return-const-ref-from-parameter): PyTorch's signature.
}

Tensor& set_storage(Tensor& self, at::Storage storage, int64_t offset, c10::IntArrayRef sizes,
                    c10::IntArrayRef strides) {
  c10::TensorImpl& tensor = *self.unsafeGetTensorImpl();
  tensor.set_storage_keep_dtype(std::move(storage));
  tensor.set_storage_offset(offset);
  strides.empty() ? tensor.set_sizes_contiguous(sizes) : tensor.set_sizes_and_strides(sizes, strides);
  grow_storage(self.storage(), at::detail::computeStorageNbytes(sizes, self.strides(), self.element_size(), offset));
  return self;
}

/// A tensor as the emulator takes it.
class DeviceView {
 public:
  explicit DeviceView(const Tensor& tensor)
      : dtype_(dtype_name(tensor.scalar_type())),
        view_{tensor.data_ptr(), dtype_.c_str(), static_cast<uint32_t>(tensor.dim()), tensor.sizes().data(),
              tensor.strides().data()} {}
  [[nodiscard]] const CairnTensor* get() const { return &view_; }

 private:
  static std::string dtype_name(at::ScalarType dtype) { return std::string(c10::getDtypeNames(dtype).first); }

  std::string dtype_;
  CairnTensor view_;
};

/// True if a plain copy of bytes turns one into the other.
bool laid_out_alike(const Tensor& a, const Tensor& b) {
  return a.scalar_type() == b.scalar_type() && a.is_non_overlapping_and_dense() &&
         (a.strides() == b.strides() || (a.is_contiguous() && b.is_contiguous()));
}

Tensor host_tensor_like(const Tensor& dense) {
  return at::detail::empty_strided_cpu(dense.sizes(), dense.strides(), dense.scalar_type());
}

Tensor copy_from(const Tensor& source, const Tensor& to, bool /*non_blocking*/ = false) {
  if (to.numel() == 0) return to;
  const Tensor from = source.expand(to.sizes());
  if (!from.is_cpu() && !to.is_cpu()) {
    check(cairnCopyTensor(DeviceView(to).get(), DeviceView(from).get()));
  } else if (laid_out_alike(from, to)) {
    check(aclrtSynchronizeDevice());
    copy_bytes(to.data_ptr(), from.data_ptr(), to.nbytes(),
               to.is_cpu() ? ACL_MEMCPY_DEVICE_TO_HOST : ACL_MEMCPY_HOST_TO_DEVICE);
  } else if (const Tensor& on_device = to.is_cpu() ? from : to; !on_device.is_non_overlapping_and_dense()) {
    copy_from(copy_from(from, empty(to.sizes(), on_device.scalar_type())), to);
  } else if (to.is_cpu()) {
    to.copy_(copy_from(from, host_tensor_like(from)));
  } else {
    copy_from(host_tensor_like(to).copy_(from), to);
  }
  return to;
}

Tensor copy_from_and_resize(const Tensor& from, const Tensor& to) { return copy_from(from, to.resize_(from.sizes())); }

at::Scalar read_scalar(const Tensor& self) { return self.cpu().item(); }

Tensor& fill(Tensor& self, const at::Scalar& value) {
  const Tensor element = at::detail::empty_cpu({}, self.scalar_type());
  if (self.numel() > 0) check(cairnFillTensor(DeviceView(self).get(), element.fill_(value).data_ptr()));
  return self;
}

Tensor& fill_from_tensor(Tensor& self, const Tensor& value) {
  if (value.is_cpu()) return fill(self, value.item());
  copy_from(value, self);
  return self;
}

Tensor& zero(Tensor& self) { return fill(self, 0); }

void other_operator(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  TORCH_CHECK_NOT_IMPLEMENTED(kFallsBackToCpu, op.schema().name(),
                              " is PyTorch's own operator, and does not run on the npu here: a submission must compute "
                              "with its own kernels. Allocation, views, copies and fills are allowed.");
  at::native::cpu_fallback(op, stack);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  c10::SetAllocator(kNpu, &allocator);
  at::RegisterPrivateUse1HooksInterface(&hooks);

  m.impl("empty.memory_format", &empty);
  m.impl("empty_strided", &empty_strided);
  m.impl("resize_", &resize);
  m.impl("set_.source_Storage", static_cast<Tensor& (*)(Tensor&, at::Storage)>(&at::native::set_));
  m.impl("set_.source_Storage_storage_offset", &set_storage);
  m.impl("set_.source_Tensor", &at::native::set_tensor_);
  m.impl("is_set_to", &at::native::is_set_to);
  m.impl("as_strided", &at::native::as_strided_tensorimpl);
  m.impl("view", static_cast<Tensor (*)(const Tensor&, c10::IntArrayRef)>(&at::native::view));
  m.impl("_reshape_alias", &at::native::_reshape_alias);
  m.impl("unfold", &at::native::unfold);
  m.impl("_copy_from", &copy_from);
  m.impl("_copy_from_and_resize", &copy_from_and_resize);
  m.impl("_local_scalar_dense", &read_scalar);
  m.impl("fill_.Scalar", &fill);
  m.impl("fill_.Tensor", &fill_from_tensor);
  m.impl("zero_", &zero);
  m.impl("record_stream", [](Tensor&, at::Stream) {});  // Launches have ended by the time a tensor is freed.
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&other_operator>()); }

// Older versions of PyTorch leave this to the backend, and without it no custom operator can be called.
TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) {
  if (!c10::Dispatcher::singleton().hasBackendFallbackForDispatchKey(c10::DispatchKey::AutogradPrivateUse1)) {
    m.fallback(torch::CppFunction::makeFallthrough());
  }
}

}  // namespace
