// The one call of a submission that a worker makes for the judge. From its beginning the emulator keeps account of
// all that crosses between host and device, and at its end it hands over the outputs itself.
#pragma once

#include <atomic>
#include <cstdint>
#include <set>
#include <span>
#include <string>

#include "cairn/device.h"
#include "emu/host/call_record.h"
#include "emu/host/kernel_watch.h"
#include "emu/host/provenance.h"

extern "C" {

/// More than 0 bytes of device memory. `place` is an input's label, or the offset in the file that an output goes to.
struct CairnCallTensor {
  const void* data;
  uint64_t bytes;
  uint64_t place;
};

/// Each input is a whole allocation. It works once in a process, and returns an aclError.
CAIRN_EXPORT int cairnBeginCall(const CairnCallTensor* inputs, uint64_t count);

/// Writes the outputs to `file`, and after them the inputs that were written to. It works once, and gives the signed
/// CallRecord, or null with the cause in aclGetRecentErrMsg. Later launches are not reported.
CAIRN_EXPORT const char* cairnEndCall(const CairnCallTensor* outputs, uint64_t count, int file);

}  // extern "C"

namespace cairn::emu {

class Device;
class GlobalMemory;

/// Calls need the device's lock, unless they say otherwise. Pointers to the device are to ranges that it has checked.
class ScoredCall {
 public:
  /// Null unless a call has begun. Any thread may ask.
  [[nodiscard]] static ScoredCall* current();

  static int begin(Device& device, std::span<const CairnCallTensor> inputs);
  /// Null if it fails.
  [[nodiscard]] const char* end(Device& device, std::span<const CairnCallTensor> outputs, int file);

  /// False if the event comes too late to be reported. Only a launch's needs the lock.
  [[nodiscard]] bool admit(const Event& event);

  void note_upload(const void* to, std::uint64_t bytes);
  void note_download(std::uint64_t bytes) { record_.copied_to_host += bytes; }

  /// Of built-in launches. A range that is not dense holds bytes that stay as they are.
  void note_plain_copy(const void* to, const void* from, std::uint64_t bytes);
  void note_rearrangement(std::span<const std::byte> to, bool is_dense, std::span<const std::byte> from);
  void note_fill(std::span<const std::byte> to, bool is_dense);

  void end_launch(const CairnLaunch& launch);

  [[nodiscard]] KernelWatch& kernels() { return kernels_; }

 private:
  struct Range {
    Provenance& provenance;
    std::uint64_t begin;
    std::uint64_t end;
  };

  ScoredCall(GlobalMemory& memory, std::size_t cores) : memory_(memory), kernels_(cores) {}

  [[nodiscard]] Range range_of(const void* data, std::uint64_t bytes) const;
  void write(std::span<const std::byte> to, bool is_dense, Source source) const;
  [[nodiscard]] Delivery deliver(const CairnCallTensor& tensor, int file) const;

  GlobalMemory& memory_;
  KernelWatch kernels_;
  CallKey key_ = CallKey::random();
  CallRecord record_;
  std::set<std::string> upload_digests_;
  std::atomic<std::uint64_t> errors_ = 0;
  std::atomic<bool> has_ended_ = false;
  std::string signed_record_;
};

}  // namespace cairn::emu
