// An operator's torch-style signature.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace cairn::task {

struct Parameter {
  std::string name;
  std::string type;                   ///< As written, without blanks: "Tensor[]?", "int", "str".
  std::optional<Json> default_value;  ///< Encoded as Case::attrs are; None is null.
  bool keyword_only = false;

  /// True for a tensor or a list of tensors, optional or not.
  [[nodiscard]] bool is_tensor() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_optional() const;
};

struct Schema {
  std::string text;
  std::string function;  ///< "swi_glu": the name of the golden function and of the candidate's.
  std::vector<Parameter> parameters;
  std::string returns;  ///< What follows "->".
};

/// Throws InputError, with the cause but no file name.
[[nodiscard]] Schema parse_schema(std::string_view text);

}  // namespace cairn::task
