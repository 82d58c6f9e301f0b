// Where Cairn's own files are.
#pragma once

#include <string_view>

#include "base/files.h"

namespace cairn {

[[nodiscard]] std::string_view version();

/// The installed package: the folder with chips/, tasks/, examples/ and toolkit/.
/// It is $CAIRN_ROOT if set, else the nearest such folder above the program or library that holds this code.
[[nodiscard]] fs::path installation_root();

/// $CAIRN_CACHE, else cairn/ in the user's cache folder. Everything in it can be made again.
[[nodiscard]] fs::path cache_root();

}  // namespace cairn
