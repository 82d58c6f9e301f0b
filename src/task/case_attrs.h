// A case's attrs: reading them as the schema types them, and showing them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "task/schema.h"
#include "task/yaml.h"

namespace cairn::task {

class AttrReader {
 public:
  /// `schema` must outlive the reader.
  explicit AttrReader(const Schema& schema);

  /// The parameter of that name, else the only one that it folds like, else nullptr.
  [[nodiscard]] const Parameter* parameter(const std::string& name) const;

  /// In the encoding of Case::attrs. Names are spelt as in the schema, and "1e-5", "3" and "false" become what their
  /// parameter takes. Fails for a value that cannot be of its type. Names that the schema lacks are kept, as input
  /// hooks may take them, and warned of if a parameter is left to its default.
  [[nodiscard]] Json read(const YamlNode& attrs, std::vector<std::string>& warnings) const;

 private:
  const Schema& schema_;
  std::multimap<std::string, const Parameter*> by_folded_name_;
};

/// "scale=2.0" for each of Case::attrs, but for Cairn's own, whose names start with $.
[[nodiscard]] std::vector<std::string> describe_attrs(const Json& attrs);

}  // namespace cairn::task
