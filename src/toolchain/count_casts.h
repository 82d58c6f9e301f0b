// Finds the explicit casts that narrow a count on its way to the API, which no check of clang's sees.
#pragma once

#include <string>
#include <string_view>

namespace cairn::toolchain {

/// Turns `static_cast<uint8_t>(n)` and its C forms into `static_cast<uint8_t>(CAIRN_FITS(uint8_t, n))`, where the
/// result is an instruction's repeats or a field of a ...Params struct, at once or through a variable of this file.
/// Casts of data wrap by design, so it errs towards too few. Every line keeps its number.
[[nodiscard]] std::string mark_count_casts(std::string_view source);

}  // namespace cairn::toolchain
