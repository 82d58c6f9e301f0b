// What a scored call's kernels do outside the device: the host's globals, its code, and its standard output.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "emu/check/trail.h"
#include "emu/host/call_record.h"

namespace cairn::emu {

/// The segment of the program or of a library that holds the address, as it does for a constant or a global. Or empty.
[[nodiscard]] ByteRange static_segment(std::uintptr_t address);

/// True if the time of this function is accounted for: `bisheng` instrumented it, or it is the emulator's own.
[[nodiscard]] bool is_device_code(const void* function);

/// "`qsort` of libc.so.6", or as much of that as is known.
[[nodiscard]] std::string describe_code(const void* function);

/// During a launch each core may call it from any thread, with its own index.
class KernelWatch {
 public:
  explicit KernelWatch(std::size_t cores);

  void note_global(std::size_t core, std::uintptr_t address, std::uint64_t bytes, bool is_write);
  void note_print(std::uint64_t bytes) { printed_bytes_ += bytes; }

  /// True for device code, and for the C library's functions that do a bounded amount of work, such as expf.
  [[nodiscard]] bool may_call(std::size_t core, const void* function);

  /// Adds the launch's share to the record.
  void end_launch(CallRecord& record);

 private:
  using Words = std::unordered_set<std::uintptr_t>;
  using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

  struct CoreView {
    Words read;
    Words written;
    std::unordered_set<const void*> callees;
  };

  [[nodiscard]] static FileIdentity standard_output();
  [[nodiscard]] std::uint64_t take_bytes(Words CoreView::* which);

  std::vector<CoreView> cores_;
  std::vector<const void*> printers_;
  std::vector<const void*> helpers_;
  std::atomic<std::uint64_t> printed_bytes_ = 0;
  FileIdentity log_ = standard_output();
};

}  // namespace cairn::emu
