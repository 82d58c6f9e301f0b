#include "emu/host/device.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using cairn::emu::Device;

uint32_t PlatformAscendC::GetCoreNumAic() const { return Device::chip().cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return Device::chip().vector_cores; }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
  if (cube_cores == 0 || cube_cores > vector_cores) return slices;
  const uint32_t ratio = vector_cores / cube_cores;
  return (slices + ratio - 1) / ratio;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const {
  const cairn::Chip& chip = Device::chip();
  const std::array<uint64_t, static_cast<std::size_t>(CoreMemType::RESERVED)> sizes = {
      chip.l0a_bytes,       chip.l0b_bytes,
      chip.l0c_bytes,       chip.l1_bytes - chip.reserved_bytes,
      chip.l2_bytes,        chip.ub_bytes - chip.reserved_bytes - reserved_ub_bytes_,
      chip.hbm_bytes,       chip.fixpipe_buffer_bytes,
      chip.bias_table_bytes};
  const auto index = static_cast<std::size_t>(memory);
  bytes = index < sizes.size() ? sizes[index] : 0;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*soc_name*/) {
  static PlatformAscendC platform(nullptr);
  return &platform;
}

}  // namespace platform_ascendc
