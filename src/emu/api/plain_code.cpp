// A kernel's plain C++, as the compiler driver's instrumentation shows it.
#include "cairn/plain_code.h"

#include "emu/core_parts.h"

void cairnScalarWork(const CairnScalarWork* work) {
  if (cairn::emu::CoreParts* core = cairn::emu::CoreParts::running()) core->clock.record(*work);
}

void cairnPointerAccess(const CairnPointerAccess* /*access*/, const void* /*address*/, uint64_t /*bytes*/) {}
