/* The address that launchers hand to kernels for cross-core flags. */
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void* rtStream_t;
static const int32_t RT_ERROR_NONE = 0;

/* The emulator's flags need no memory, so the range is empty. */
ACL_FUNC_VISIBILITY rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes);

#ifdef __cplusplus
}
#endif
