// The emulator's entry points for printing and assertions. Host code may call the first two as well.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

/// As printf. A kernel's text comes out between epochs, in core order.
CAIRN_EXPORT int print(const char* format, ...);

/// A fatal one ends the launch, or on the host the process. Any other is a warning.
CAIRN_EXPORT void fail_assertion(bool is_fatal, const char* condition, Site site);

struct Dump {
  Element element;
  uint32_t label;
  uint32_t count;
  uint32_t row_length;  ///< 0 for one row.
};
CAIRN_EXPORT void dump_local(const LocalRef& tensor, const Dump& dump, Site site);
CAIRN_EXPORT void dump_global(GlobalRef tensor, const Dump& dump, Site site);

}  // namespace cairn::sdk
