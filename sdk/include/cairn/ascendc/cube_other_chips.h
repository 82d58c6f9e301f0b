// Loads that only other chips have.
//
// Kernels for several chips name them in functions that they never call here, so it is the call that is refused.
#pragma once

#include "cairn/ascendc/cube_calls.h"
#include "cairn/ascendc/tensor.h"

namespace cairn::sdk {

/// Ends the launch as "not supported by Cairn: `form`".
CAIRN_EXPORT void refuse_load(const char* form, Site site);

}  // namespace cairn::sdk

namespace AscendC {

struct LoadData2DParamsV2 {
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  uint16_t srcFracGap = 0;
};

/// Not supported when it runs. It takes no braced list, which could be meant for this chip's form.
template <class To, class From, class Params, std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, bool> = true>
void LoadData(const LocalTensor<To>&, const From&, const Params&, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::refuse_load("LoadData with LoadData2DParamsV2", site);
}

/// Not supported when it runs.
template <class T, class Params, std::enable_if_t<std::is_same_v<Params, LoadData2dTransposeParamsV2>, bool> = true>
void LoadDataWithTranspose(const LocalTensor<T>&, const LocalTensor<T>&, const Params&,
                           cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::refuse_load("LoadDataWithTranspose with LoadData2dTransposeParamsV2", site);
}

}  // namespace AscendC
