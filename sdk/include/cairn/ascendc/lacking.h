// What Cairn lacks and sdk/toolkit/unsupported.txt cannot name: macros whose arguments are no expressions.
// Each says "not supported", where the compiler's own error would blame the kernel.
#pragma once

#define CAIRN_PRAGMA(text) _Pragma(#text)
#define CAIRN_REFUSE_MACRO(name) CAIRN_PRAGMA(GCC error "not supported by Cairn: " name)

#define GET_TILING_DATA(...) CAIRN_REFUSE_MACRO("GET_TILING_DATA")
#define GET_TILING_DATA_WITH_STRUCT(...) CAIRN_REFUSE_MACRO("GET_TILING_DATA_WITH_STRUCT")
#define GET_TILING_DATA_MEMBER(...) CAIRN_REFUSE_MACRO("GET_TILING_DATA_MEMBER")
#define REGISTER_TILING_DEFAULT(...) CAIRN_REFUSE_MACRO("REGISTER_TILING_DEFAULT")
#define REGISTER_TILING_FOR_TILINGKEY(...) CAIRN_REFUSE_MACRO("REGISTER_TILING_FOR_TILINGKEY")

namespace AscendC {

// The 950's. The compiler would not name them in a using directive's error.
namespace MicroAPI {}
namespace Simt {}

}  // namespace AscendC
