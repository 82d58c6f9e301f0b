/* The bounds-checked memory calls that the toolkit's samples use. */
#pragma once

#include <errno.h>
#include <string.h>

#ifndef EOK
#define EOK 0
#endif
#define SECUREC_MEM_MAX_LEN 0x7FFFFFFFUL

typedef int errno_t;

static inline errno_t memmove_s(void* to, size_t room, const void* from, size_t bytes) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (to == NULL || from == NULL) return EINVAL;
  if (bytes > room) return ERANGE;
  memmove(to, from, bytes);
  return EOK;
}

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
  return memmove_s(to, room, from, bytes);
}

static inline errno_t memset_s(void* to, size_t room, int value, size_t bytes) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (to == NULL) return EINVAL;
  memset(to, value, bytes < room ? bytes : room);
  return bytes > room ? ERANGE : EOK;
}
