// Declares a tiling struct as kernels see it, from a list of fields that also makes its form in optiling.
//
//   #define CAIRN_PAD_TILING(FIELD) FIELD(uint32_t, srcHeight) FIELD(uint32_t, srcWidth)
//   CAIRN_PLAIN_TILING(PadTiling, CAIRN_PAD_TILING)
#pragma once

#include <stdint.h>

#define CAIRN_PLAIN_FIELD(Type, field) Type field = 0;

/// At global scope. The struct is AscendC::tiling::name, and also ::name.
#define CAIRN_PLAIN_TILING(name, FIELDS) \
  namespace AscendC::tiling {            \
  struct name {                          \
    FIELDS(CAIRN_PLAIN_FIELD)            \
  };                                     \
  }                                      \
  using AscendC::tiling::name;
