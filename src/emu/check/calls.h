// Small numbers for the calls of kernels, which shadows hold, and the ways in which data comes to be undefined.
// The table of calls belongs to the process, and any thread may use it. A call's number may differ between runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "emu/events.h"
#include "emu/instruction.h"

namespace cairn::emu {

struct KernelCall {
  std::string name;  ///< The API's, or "a pointer".
  std::string file;
  std::uint32_t line = 0;
  std::string kernel;
  bool is_tiled = false;  ///< Its kernel is in the tile IR, so advice must name nothing of Ascend C.
  bool on_cube_core = false;

  [[nodiscard]] Note note(std::string message) const { return {file, line, std::move(message)}; }
};

using CallId = std::uint16_t;  ///< Never 0. Calls beyond its range share one number, which has no place.
[[nodiscard]] const KernelCall& call_of(CallId id);

/// Numbers the calls of one core, mostly without taking the table's lock.
class CallNumbers {
 public:
  void start_launch(const char* kernel, bool is_tiled, CoreKind kind);
  [[nodiscard]] CallId of(const char* name, Site site);
  [[nodiscard]] CallId of(const Instruction& instruction) { return of(instruction.name, instruction.site); }

 private:
  struct Known {
    const char* name = nullptr;
    const char* file = nullptr;
    std::uint32_t line = 0;
    CallId id = 0;
  };

  std::string kernel_;
  bool is_tiled_ = false;
  bool on_cube_core_ = false;
  std::array<Known, 64> known_;
};

/// From the least grave to the gravest.
enum class Cause : std::uint8_t {
  kNeverWritten,   ///< And nothing has used it yet.
  kUnfilledInput,  ///< The call read a part of an input that the host left out.
  kRandomPadding,  ///< DataCopyPad padded with no value set.
  kScratch,        ///< A high-level call overwrote these bytes with its intermediate values.
  kUnwrittenUb,    ///< The call read UB that was never written.
  kUnwrittenGm,    ///< The same of GM.
  kAtomicOnUnwritten,
  kOverread,          ///< The call read past the end of an allocation.
  kDroppedTail,       ///< DataCopy rounded its count down, and left these bytes out.
  kOverlappingLoads,  ///< The call and the other one wrote these bytes in no fixed order.
};

struct Origin {
  Cause cause = Cause::kNeverWritten;
  CallId call = 0;
  CallId other = 0;
  auto operator<=>(const Origin&) const = default;
};

}  // namespace cairn::emu
