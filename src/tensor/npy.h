// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tensor/tensor.h"

namespace cairn {

[[nodiscard]] bool looks_like_npy(std::string_view bytes);

/// A view into `bytes` or, for Fortran order and big-endian data, into a rearranged copy left in `storage`.
/// NumPy saves bfloat16 and float8 as anonymous bytes ('V2', 'V1'): `opaque_dtype` says what those hold, and two
/// such bytes are bfloat16 by default. Throws InputError, which does not name the file.
[[nodiscard]] TensorView parse_npy(std::string_view bytes, std::vector<std::byte>& storage,
                                   std::optional<DType> opaque_dtype = {});

}  // namespace cairn
