// The framework's copies and fills of strided tensors.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "base/rounding.h"
#include "cairn/device.h"
#include "emu/check/strided_shadow.h"
#include "emu/host/device.h"
#include "emu/host/scored_call.h"
#include "emu/log.h"
#include "tensor/dtype.h"
#include "tensor/float16.h"

namespace cairn::emu {
namespace {

constexpr std::int64_t kPieceElements = 512;
constexpr std::int64_t kTaskElements = 1 << 18;

/// A tensor's side of a copy. Strides are in bytes.
struct Run {
  std::byte* data;
  std::int64_t stride;
};

struct Half {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};
struct Bool {
  std::uint8_t byte;
};

/// The float8 types count as bytes: they are only ever moved.
void with_type(DType dtype, auto call) {
  switch (dtype) {
      // clang-format off
    case DType::kBool: return call.template operator()<Bool>();
    case DType::kInt8: return call.template operator()<std::int8_t>();
    case DType::kInt16: return call.template operator()<std::int16_t>();
    case DType::kUInt16: return call.template operator()<std::uint16_t>();
    case DType::kInt32: return call.template operator()<std::int32_t>();
    case DType::kUInt32: return call.template operator()<std::uint32_t>();
    case DType::kInt64: return call.template operator()<std::int64_t>();
    case DType::kUInt64: return call.template operator()<std::uint64_t>();
    case DType::kFloat16: return call.template operator()<Half>();
    case DType::kBFloat16: return call.template operator()<BFloat16>();
    case DType::kFloat32: return call.template operator()<float>();
    case DType::kFloat64: return call.template operator()<double>();
    default: return call.template operator()<std::uint8_t>();
      // clang-format on
  }
}

// Every value is held exactly by double, int64_t or uint64_t.
double widen(Half value) { return float_from_half(value.bits); }
double widen(BFloat16 value) { return float_from_bfloat16(value.bits); }
std::int64_t widen(Bool value) { return value.byte != 0 ? 1 : 0; }
double widen(std::floating_point auto value) { return value; }
std::uint64_t widen(std::uint64_t value) { return value; }
std::int64_t widen(std::integral auto value) { return value; }

/// As in PyTorch, the 16-bit types are reached through float, and integers wrap.
template <class To, class Wide>
To narrow(Wide value) {
  if constexpr (std::is_same_v<To, Half>) {
    return {half_from_float(static_cast<float>(value))};
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return {bfloat16_from_float(static_cast<float>(value))};
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {value != 0};
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<Wide>) {
    if (std::is_same_v<To, std::uint64_t> && value >= 0 && value < 0x1p64) return static_cast<To>(value);
    return static_cast<To>(value >= -0x1p63 && value < 0x1p63 ? static_cast<std::int64_t>(value) : INT64_MIN);
  } else {
    return static_cast<To>(value);
  }
}

template <class Wide>
void store_piece(DType dtype, Run to, const Wide* values, std::int64_t count) {
  with_type(dtype, [&]<class To>() {
    for (std::int64_t i = 0; i < count; ++i) {
      const To value = narrow<To>(values[i]);
      std::memcpy(to.data + i * to.stride, &value, sizeof(To));
    }
  });
}

void copy_piece(DType to_type, Run to, DType from_type, Run from, std::int64_t count) {
  with_type(from_type, [&]<class From>() {
    if (to_type == from_type && to.stride == sizeof(From) && from.stride == sizeof(From)) {
      std::memmove(to.data, from.data, count * sizeof(From));
    } else if (to_type == from_type) {
      for (std::int64_t i = 0; i < count; ++i) {
        std::memmove(to.data + i * to.stride, from.data + i * from.stride, sizeof(From));
      }
    } else {
      From value;
      std::array<decltype(widen(value)), kPieceElements> values;
      for (std::int64_t i = 0; i < count; ++i) {
        std::memcpy(&value, from.data + i * from.stride, sizeof(From));
        values[i] = widen(value);
      }
      store_piece(to_type, to, values.data(), count);
    }
  });
}

/// The innermost first, without those of size 1, and with neighbours joined where both tensors allow it.
std::vector<CopyAxis> axes_of(const CairnTensor& to, std::int64_t to_bytes, const std::int64_t* from_strides,
                              std::int64_t from_bytes) {
  std::vector<CopyAxis> axes;
  for (std::uint32_t i = 0; i < to.rank; ++i) {
    const std::int64_t from_stride = from_strides != nullptr ? from_strides[i] * from_bytes : 0;
    if (to.sizes[i] != 1) axes.push_back({to.sizes[i], to.strides[i] * to_bytes, from_stride});
  }
  std::sort(axes.begin(), axes.end(), [](const CopyAxis& a, const CopyAxis& b) { return a.to_stride < b.to_stride; });
  std::vector<CopyAxis> joined;
  for (const CopyAxis& axis : axes) {
    CopyAxis* inner = joined.empty() ? nullptr : &joined.back();
    if (inner != nullptr && axis.to_stride == inner->to_stride * inner->size &&
        axis.from_stride == inner->from_stride * inner->size) {
      inner->size *= axis.size;
    } else {
      joined.push_back(axis);
    }
  }
  if (joined.empty()) joined.push_back({1, to_bytes, from_bytes});
  return joined;
}

void copy_elements(DType to_type, void* to, DType from_type, const void* from, const std::vector<CopyAxis>& axes,
                   std::int64_t count) {
  parallel_for(ceil_div(count, kTaskElements), [&](std::size_t task) {
    const std::int64_t first = static_cast<std::int64_t>(task) * kTaskElements;
    const std::int64_t end = std::min(count, first + kTaskElements);
    for (std::int64_t index = first; index < end;) {
      Run target{static_cast<std::byte*>(to), axes[0].to_stride};
      Run source{static_cast<std::byte*>(const_cast<void*>(from)), axes[0].from_stride};
      std::int64_t rest = index;
      for (const CopyAxis& axis : axes) {
        target.data += rest % axis.size * axis.to_stride;
        source.data += rest % axis.size * axis.from_stride;
        rest /= axis.size;
      }
      const std::int64_t length = std::min({kPieceElements, end - index, axes[0].size - index % axes[0].size});
      copy_piece(to_type, target, from_type, source, length);
      index += length;
    }
  });
}

/// From the first byte to the last of a tensor that has elements, each of `size` bytes.
std::span<const std::byte> extent_of(const CairnTensor& tensor, std::int64_t size) {
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  for (std::uint32_t i = 0; i < tensor.rank; ++i) {
    (tensor.strides[i] < 0 ? lowest : highest) += (tensor.sizes[i] - 1) * tensor.strides[i] * size;
  }
  return {static_cast<const std::byte*>(tensor.data) + lowest, static_cast<std::size_t>(highest - lowest + size)};
}

ShadowedTensor shadowed(Device& device, const void* data, std::int64_t element_bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const Allocation& allocation = *device.memory().find(address);
  return {allocation.shadow.get(), static_cast<std::int64_t>(address - allocation.begin), element_bytes};
}

aclError refuse_types(const std::string& name) {
  const UnsupportedEvent event{name};
  emit(event);
  return fail_call(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, format_unsupported(event));
}

/// Without `from`, it fills with `element`.
aclError write_tensor(Device& device, const CairnTensor& to, const CairnTensor* from, const void* element) {
  const char* from_name = from != nullptr ? from->dtype : to.dtype;
  const auto to_type = parse_dtype(to.dtype);
  const auto from_type = parse_dtype(from_name);
  if (!to_type || !from_type) return refuse_types(fmt::format("tensors of {}", to_type ? from_name : to.dtype));
  if (to_type != from_type && std::max(*to_type, *from_type) > DType::kFloat64) {
    return refuse_types(fmt::format("converting {} to {}", from_name, to.dtype));
  }
  std::int64_t count = 1;
  for (std::uint32_t i = 0; i < to.rank; ++i) count *= to.sizes[i];
  if (count == 0) return ACL_SUCCESS;

  const auto to_bytes = static_cast<std::int64_t>(element_bytes(*to_type));
  const auto from_bytes = static_cast<std::int64_t>(element_bytes(*from_type));
  const std::vector<CopyAxis> axes = axes_of(to, to_bytes, from != nullptr ? from->strides : nullptr, from_bytes);
  const bool is_dense = axes.size() == 1 && axes[0].to_stride == to_bytes;
  const std::span<const std::byte> target = extent_of(to, to_bytes);
  const std::span<const std::byte> source =
      from != nullptr ? extent_of(*from, from_bytes) : std::span<const std::byte>();
  if ((from != nullptr &&
       !device.open_range("the source of a copy", source.data(), source.size(), Device::Use::kRead)) ||
      !device.open_range("the tensor to be written", target.data(), target.size(),
                         is_dense ? Device::Use::kWriteAll : Device::Use::kWriteSome)) {
    return ACL_ERROR_INVALID_PARAM;
  }
  copy_elements(*to_type, to.data, *from_type, from != nullptr ? from->data : element, axes, count);
  const bool keeps_places = from != nullptr && is_dense && to_bytes == from_bytes && axes[0].from_stride == from_bytes;
  if (keeps_places) {
    device.copy_shadow(to.data, from->data, count * to_bytes);
  } else {
    follow_strided_copy(shadowed(device, to.data, to_bytes),
                        from != nullptr ? shadowed(device, from->data, from_bytes) : ShadowedTensor(), axes);
  }
  if (ScoredCall* call = ScoredCall::current()) {
    if (from == nullptr) {
      call->note_fill(target, is_dense);
    } else if (keeps_places && to_type == from_type) {
      call->note_plain_copy(to.data, from->data, target.size());
    } else {
      call->note_rearrangement(target, is_dense, source);
    }
  }
  if (from != nullptr) emit(CopyEvent{CopyDirection::kDeviceToDevice, static_cast<std::uint64_t>(count * to_bytes)});
  device.account_builtin(from != nullptr ? "copy" : "fill", from != nullptr ? count * from_bytes : 0, count * to_bytes);
  return ACL_SUCCESS;
}

}  // namespace
}  // namespace cairn::emu

using cairn::emu::Device;

int cairnCopyTensor(const CairnTensor* to, const CairnTensor* from) {
  if (!std::equal(to->sizes, to->sizes + to->rank, from->sizes, from->sizes + from->rank)) {
    return cairn::emu::fail_call(ACL_ERROR_INVALID_PARAM, "the two sides of a copy differ in their sizes");
  }
  return Device::with([&](Device& device) { return cairn::emu::write_tensor(device, *to, from, nullptr); });
}

int cairnFillTensor(const CairnTensor* to, const void* element) {
  return Device::with([&](Device& device) { return cairn::emu::write_tensor(device, *to, nullptr, element); });
}
