// What the tiling helpers of the high-level APIs share.
#pragma once

#include "cairn/ascendc/scratch_size.h"
#include "cairn/tiling/plain_form.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC

#define CAIRN_COPY_FIELD(Type, field) field##_ = plain.field;

/// At global scope, after CAIRN_PLAIN_TILING. The struct is optiling::name; `load` fills it from the plain one.
#define CAIRN_HOST_TILING(name, FIELDS)                                                       \
  namespace optiling {                                                                        \
  BEGIN_TILING_DATA_DEF(name)                                                                 \
  FIELDS(TILING_DATA_FIELD_DEF)                                                               \
  void load(const AscendC::tiling::name& plain){FIELDS(CAIRN_COPY_FIELD)} END_TILING_DATA_DEF \
  }

namespace cairn::sdk {

/// The bytes of a tensor, at most UINT32_MAX; 0 if its shape is unknown.
inline uint64_t bytes_in(const ge::Shape& shape, uint32_t element_bytes) {
  const int64_t count = shape.GetShapeSize();
  return count < 0 ? 0 : saturated(uint64_t{saturated(count)} * element_bytes);
}

inline void tell(ScratchSize size, uint32_t& most, uint32_t& least) {
  most = size.most;
  least = size.least;
}

}  // namespace cairn::sdk
