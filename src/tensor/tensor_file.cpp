#include "tensor/tensor_file.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "tensor/npy.h"

namespace cairn {
namespace {

TensorView parse_raw(std::string_view bytes, const RawLayout& raw) {
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError("a zip archive, such as .npz or .pt; save the tensors as safetensors or .npy");
  }
  if (!raw.dtype) throw InputError("neither safetensors nor .npy; a raw file needs --dtype");
  const auto whole_elements = static_cast<std::int64_t>(bytes.size() / element_bytes(*raw.dtype));
  TensorView view{{*raw.dtype, raw.shape.value_or(Shape{whole_elements})},
                  reinterpret_cast<const std::byte*>(bytes.data())};
  if (view.bytes() == bytes.size()) return view;
  if (!raw.shape) {
    throw InputError(fmt::format("{} bytes are no whole number of {} elements", bytes.size(), dtype_name(view.dtype)));
  }
  throw InputError(fmt::format("{} {} needs {} bytes, but the file has {}", dtype_name(view.dtype),
                               format_shape(view.shape), view.bytes(), bytes.size()));
}

}  // namespace

TensorFile::TensorFile(const fs::path& path, const RawLayout& raw) : file_(path) {
  const std::string_view bytes = file_.bytes();
  const std::string extension = to_lower(path.extension().string());
  // Five bytes are weak evidence: raw data may start with them, so a given dtype wins.
  const bool is_safetensors = extension == ".safetensors" || (!raw.dtype && looks_like_safetensors(bytes));
  try {
    if (bytes.empty()) throw InputError("the file is empty");
    if (looks_like_npy(bytes) || (extension == ".npy" && !is_safetensors)) {
      tensors_[""] = parse_npy(bytes, storage_, raw.dtype);
    } else if (is_safetensors) {
      tensors_ = parse_safetensors(bytes);
    } else {
      tensors_[""] = parse_raw(bytes, raw);
      is_raw_ = true;
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace cairn
