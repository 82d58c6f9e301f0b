#include "emu/timing/memory_system.h"

#include <algorithm>
#include <bit>

namespace cairn::emu {

// No rate passes the peak that the floor rests on, whatever a chip file says.
MemorySystem::MemorySystem(const Chip& chip)
    : chip_(chip),
      l2_byte_cycles_(chip.clock_hz / std::min(chip.l2_bytes_per_second, chip.peaks.l2_bytes_per_second)),
      hbm_read_byte_cycles_(chip.clock_hz / std::min(chip.hbm_bytes_per_second, chip.peaks.hbm_bytes_per_second)),
      hbm_write_byte_cycles_(hbm_read_byte_cycles_ / chip.hbm_write_efficiency),
      line_shift_(std::countr_zero(chip.gm_line_bytes)),
      cache_(chip) {}

void MemorySystem::start_launch() {
  l2_.restart();
  hbm_.restart();
  launch_start_ = last_visit_ + 1;
}

MemorySystem::Service MemorySystem::serve(const GmTransfer& transfer, std::uint32_t core, double start, double cycles) {
  const L2Cache::Traffic traffic = cache_.access(transfer);
  const auto real = [](std::uint64_t count) { return static_cast<double>(static_cast<std::int64_t>(count)); };

  // The chip serves requests for one line one after the other.
  L2Cache::Visit& visit = *traffic.visit;
  const auto line = static_cast<std::uint32_t>(transfer.rows.offset >> line_shift_);
  double inflation = transfer.inflation;
  if (visit.line == line && visit.core != core && visit.until > launch_start_ + static_cast<std::int64_t>(start)) {
    const double efficiency =
        transfer.is_of_cube_core ? chip_.cube_same_address_efficiency : chip_.same_address_efficiency;
    inflation /= efficiency;
    cycles /= efficiency;
  }

  const double read_latency_cycles =
      transfer.is_of_cube_core ? chip_.cube_read_latency_cycles : chip_.read_latency_cycles;
  Service service{std::max(start + cycles, l2_.book(start, real(traffic.bytes) * inflation * l2_byte_cycles_)),
                  transfer.is_write ? chip_.write_latency_cycles : read_latency_cycles,
                  traffic.hbm_read_bytes + traffic.hbm_written_bytes,
                  transfer.is_write && transfer.bypasses_l2 ? 0 : traffic.bytes - traffic.hbm_read_bytes};
  if (service.hbm_bytes > 0) {
    double read_bytes = real(traffic.hbm_read_bytes) * inflation;
    double written_bytes = real(traffic.hbm_written_bytes);
    if (transfer.bypasses_l2) {
      // Without L2, short rows are not gathered into bursts.
      double& bytes = transfer.is_write ? (written_bytes *= inflation) : read_bytes;
      bytes *= std::max(1.0, chip_.uncached_burst_bytes * transfer.rows.count / real(traffic.bytes));
    }
    if (transfer.converts_layout) {
      const double missed_rows = transfer.rows.count * real(traffic.hbm_read_bytes) / real(traffic.bytes);
      read_bytes += missed_rows * chip_.nz_row_bytes * inflation;
    }
    const double hbm_cycles = read_bytes * hbm_read_byte_cycles_ + written_bytes * hbm_write_byte_cycles_;
    service.free_at = std::max(service.free_at, hbm_.book(start, hbm_cycles));
    if (read_bytes > 0 || transfer.bypasses_l2) service.latency_cycles += chip_.hbm_latency_seconds * chip_.clock_hz;
  }

  // A copy that starts in the second half of this one stays behind it, and so meets it on no line.
  const double half_done = (start + service.free_at + service.latency_cycles) / 2;
  visit = {launch_start_ + static_cast<std::int64_t>(half_done), line, core};
  last_visit_ = std::max(last_visit_, visit.until);
  return service;
}

}  // namespace cairn::emu
