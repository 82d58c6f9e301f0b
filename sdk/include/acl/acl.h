/* The host's interface to the device. */
#pragma once

#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The emulator needs neither, and reads no configuration file. */
ACL_FUNC_VISIBILITY aclError aclInit(const char* configuration_path);
ACL_FUNC_VISIBILITY aclError aclFinalize(void);

/* Why this thread's last failed call failed, or null. Reading it clears it; the text lasts until the next reading. */
ACL_FUNC_VISIBILITY const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
