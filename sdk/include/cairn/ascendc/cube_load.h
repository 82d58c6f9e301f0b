// Loads and fills of the cube core's operands.
#pragma once

#include "cairn/ascendc/copy.h"
#include "cairn/ascendc/cube_calls.h"

namespace cairn::sdk {

template <class T>
inline constexpr uint32_t kLoadedBits = element_of<T>() == Element::kInt4 ? 4 : 8 * sizeof(AscendC::PrimT<T>);

}  // namespace cairn::sdk

namespace AscendC {

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t is_along_k)
      : repeatStride(stride), repeatTime(repeats), repeatMode(is_along_k) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint8_t reserved = 0;
};

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                               uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,
                               uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,
                               uint8_t dilation_w, uint8_t dilation_h, bool transposes, bool small_k, T padding,
                               bool is_wide = false, bool is_tall = false, bool uses_right_map = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(columns),
        mExtension(rows),
        kStartPt(first_column),
        mStartPt(first_row),
        strideW(stride_w),
        strideH(stride_h),
        filterW(filter_w),
        filterH(filter_h),
        dilationFilterW(dilation_w),
        dilationFilterH(dilation_h),
        enTranspose(transposes),
        enSmallK(small_k),
        padValue(padding),
        filterSizeW(is_wide),
        filterSizeH(is_tall),
        fMatrixCtrl(uses_right_map) {}

  uint8_t padList[PAD_SIZE] = {};  ///< Left, right, top and bottom.
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

/// blockNum and dstGap count 32 B in L1, and 512 B in L0A and L0B.
template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
  constexpr InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE], FmatrixMode mode,
                       cairn::sdk::Site site = cairn::sdk::Site()) {
  const uint32_t sides[] = {pads[0], pads[1], pads[2], pads[3]};
  cairn::sdk::set_cube_register("SetFmatrix", static_cast<cairn::sdk::CubeRegister>(mode),
                                width | uint64_t{height} << 16 | cairn::sdk::pack_fields(sides, 4, 8) << 32, site);
}

template <class T>
void SetLoadDataPaddingValue(T value, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetLoadDataPaddingValue", cairn::sdk::CubeRegister::kPadding,
                                cairn::sdk::bits_of_value(value), site);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeat, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register(
      "SetLoadDataRepeat", cairn::sdk::CubeRegister::kRepeat,
      repeat.repeatStride | uint64_t{repeat.repeatTime} << 16 | uint64_t{repeat.repeatMode} << 24, site);
}

inline void SetLoadDataBoundary(uint32_t bytes, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_cube_register("SetLoadDataBoundary", cairn::sdk::CubeRegister::kBoundary, bytes, site);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& fractals,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::load_fractals(dst.ref(), src.ref(), fractals, cairn::sdk::kLoadedBits<T>, site);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& fractals,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::load_global_fractals(dst.ref(), src.ref(), fractals, site);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& window,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::load_image(dst.ref(), src.ref(), window, cairn::sdk::kLoadedBits<T>, site);
}

template <class T, const IsResetLoad3dConfig& kSets = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& image,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(std::is_same_v<U, PrimT<T>>, "padValue must have the tensors' type");
  if (kSets.isSetFMatrix) SetFmatrix(image.l1H, image.l1W, image.padList, FmatrixMode{image.fMatrixCtrl}, site);
  if (kSets.isSetPadding) SetLoadDataPaddingValue(image.padValue, site);
  const uint32_t extents[] = {image.kExtension, image.mExtension, image.kStartPt, image.mStartPt};
  const uint32_t filter[] = {image.strideW, image.strideH,         image.filterW,
                             image.filterH, image.dilationFilterW, image.dilationFilterH};
  const LoadData3DParamsV2Pro window(image.channelSize, image.enTranspose, image.enSmallK, image.filterSizeW,
                                     image.filterSizeH, image.fMatrixCtrl, cairn::sdk::pack_fields(extents, 4, 16),
                                     cairn::sdk::pack_fields(filter, 6, 8));
  LoadData(dst, src, window, site);
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& squares, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::load_transposed(dst.ref(), src.ref(), squares, cairn::sdk::kLoadedBits<T>, site);
}

template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& fractals, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                "LoadDataWithSparse takes int8_t values and uint8_t indices");
  cairn::sdk::load_sparse(dst.ref(), src.ref(), indices.ref(), fractals, site);
}

template <class T, class U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& fill, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(std::is_same_v<U, PrimT<T>> && (sizeof(U) == 2 || sizeof(U) == 4),
                "on this chip, Fill takes a value of the tensor's type, of 16 or 32 bits");
  cairn::sdk::fill_fractals(dst.ref(), fill.repeatTimes, fill.blockNum, fill.dstGap,
                            cairn::sdk::arguments::Pattern(fill.initValue).bits, site);
}

template <class T, class U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& fill,
                    cairn::sdk::Site site = cairn::sdk::Site()) {
  Fill(dst, fill, site);
}

}  // namespace AscendC
