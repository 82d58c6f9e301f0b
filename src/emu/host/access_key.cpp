#include "emu/host/access_key.h"

#include <sys/mman.h>

namespace cairn::emu {

int device_memory_key() {
  static const int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  return key;
}

DeviceAccess::DeviceAccess() {
  if (device_memory_key() < 0) return;
  earlier_rights_ = pkey_get(device_memory_key());
  pkey_set(device_memory_key(), 0);
}

DeviceAccess::~DeviceAccess() {
  if (device_memory_key() >= 0) pkey_set(device_memory_key(), earlier_rights_);
}

}  // namespace cairn::emu
