// The tensors of a safetensors, .npy or raw file, mapped rather than read.
#pragma once

#include <optional>
#include <vector>

#include "base/files.h"
#include "tensor/mapped_file.h"
#include "tensor/safetensors.h"

namespace cairn {

/// What a raw file cannot say about itself. Raw data is little-endian and row-major.
struct RawLayout {
  std::optional<DType> dtype;
  std::optional<Shape> shape;  ///< Absent: one axis.
};

/// Not copyable, since its views may point into its own storage.
class TensorFile {
 public:
  /// The format follows from the first bytes, else from the extension; anything else is raw.
  /// Throws InputError, naming the file.
  explicit TensorFile(const fs::path& path, const RawLayout& raw = {});
  TensorFile(TensorFile&&) = default;

  /// The one tensor of a .npy or raw file has the name "".
  [[nodiscard]] const NamedTensors& tensors() const { return tensors_; }
  [[nodiscard]] bool is_raw() const { return is_raw_; }

 private:
  MappedFile file_;
  std::vector<std::byte> storage_;
  NamedTensors tensors_;
  bool is_raw_ = false;
};

}  // namespace cairn
