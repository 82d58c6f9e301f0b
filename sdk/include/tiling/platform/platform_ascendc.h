// What host tiling code asks about the chip.
#pragma once

#include <algorithm>  // Tiling code counts on std::min and std::max coming with this header.
#include <cstdint>

#include "cairn/device.h"

namespace fe {
class PlatFormInfos;
}  // namespace fe

enum class NpuArch : uint32_t { DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3510 = 3510 };

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93 = 12,
  RESERVED_VERSION = 99999,
};

class CAIRN_EXPORT PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* /*information*/) {}

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const { return 0; }

  /// The blocks to launch for `slices` pieces of work on vector cores, in a kernel that uses so many of each kind.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
  /// Makes GetCoreMemSize report so much less UB.
  void ReserveLocalMemory(ReservedSize size) { reserved_ub_bytes_ = 8192U << static_cast<unsigned>(size); }
  uint32_t GetLibApiWorkSpaceSize() const { return 16U << 20; }
  /// Room for many barriers of all cores. The vendor documents no figure.
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1U << 20; }

  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }

 private:
  uint32_t reserved_ub_bytes_ = 0;
};

class CAIRN_EXPORT PlatformAscendCManager {
 public:
  /// Always describes the emulated chip, whichever is named.
  static PlatformAscendC* GetInstance(const char* soc_name = nullptr);
};

}  // namespace platform_ascendc
