// Reviews, steps and individuals, as the log, the reports and the tools tell them.
#pragma once

#include <string>

#include "generate/optimiser.h"
#include "generate/search/search.h"

namespace cairn::generate {

/// One line, such as "7 pass_merge (norm: resident = on): kept, 9.10 to 6.52 us (modelled)".
[[nodiscard]] std::string describe(const Step& step, std::string_view time_kind);

/// Such as "norm: normalisation, reduction; 2 passes".
[[nodiscard]] std::string describe(const sketch::KernelReview& kernel);

/// An array, with an object for each kernel.
[[nodiscard]] Json to_json(const sketch::Review& review);

[[nodiscard]] Json to_json(const Step& step);
[[nodiscard]] Json to_json(const Advice& advice);
[[nodiscard]] Json to_json(const History& history, std::size_t place);

}  // namespace cairn::generate
