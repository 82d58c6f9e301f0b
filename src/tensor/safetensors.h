// The safetensors format: a little-endian length, a JSON header of that length, then the tensors' bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tensor/tensor.h"

namespace cairn {

using NamedTensors = std::map<std::string, TensorView>;

/// True if `bytes` start as a safetensors file does.
[[nodiscard]] bool looks_like_safetensors(std::string_view bytes);

/// Views into `bytes`. Throws InputError, which does not name the file.
[[nodiscard]] NamedTensors parse_safetensors(std::string_view bytes);

[[nodiscard]] std::string encode_safetensors(const NamedTensors& tensors);

}  // namespace cairn
