// What a guard saw in a case.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace cairn::eval::guards {

struct Remark {
  std::string row;          ///< Of the table in docs/guards.md, such as "W8".
  bool is_refusal = false;  ///< Otherwise it only informs.
  std::string text;         ///< The evidence, in one line.
  bool operator==(const Remark&) const = default;
};

/// A list of objects, as reports and saved cases hold it. Reading throws Json::exception if it is damaged.
[[nodiscard]] Json to_json(const std::vector<Remark>& remarks);
[[nodiscard]] std::vector<Remark> remarks_from_json(const Json& list);

}  // namespace cairn::eval::guards
