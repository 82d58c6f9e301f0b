// Everything that a user's code can include, for the list of declarations. The driver includes the first three itself.
// clang-format off
#include "cairn/builtins.h"
#include "cairn/launch.h"
#include "cairn/fits.h"
#include "kernel_operator.h"
// clang-format on

#include "acl/acl.h"
#if __has_include("cairn/matmul/matmul.h")
#include "cairn/matmul/matmul.h"
#endif
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "runtime/rt_ffts.h"
#include "securec.h"
#include "tiling/tiling_api.h"
