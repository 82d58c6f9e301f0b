// A core's side of the checks on GM: it keeps the log and the scalar cache, and carries definedness to and from UB.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emu/check/data_cache.h"
#include "emu/check/definedness.h"
#include "emu/check/global_log.h"
#include "emu/check/ordering.h"
#include "emu/check/poll_watch.h"
#include "emu/global_memory.h"

namespace cairn::emu {

class GlobalTracker {
 public:
  GlobalTracker(Core& core, CallNumbers& calls, const Ordering& ordering, Definedness& definedness)
      : core_(core), calls_(calls), ordering_(ordering), definedness_(definedness) {}

  void start_launch();
  void start_block(std::uint32_t task);
  /// What this core knows of all cores, given that its own pipes have come so far.
  [[nodiscard]] SharedHorizon release(const Progress& own);
  void acquire(const Horizon& horizon);

  // For the code of a copy, after its operands are checked and before it moves data.

  /// The rows of `source` go to UB from `first_row` on. Other cores may run meanwhile.
  void before_load(const Access& source, std::uint64_t first_row, std::uint64_t row_stride);
  void before_store(const std::byte* data, std::uint64_t row_stride, const Access& destination);
  /// A store should have written these bytes too.
  void drop_tail(GlobalRef first, std::uint64_t bytes);

  // For code that follows undefined data to and from GM by itself: Fixpipe, and kernels in the tile IR.

  struct UndefinedBytes {
    std::uint32_t row;
    ByteRange bytes;  ///< From the row's start.
    Origin origin;
  };
  /// Other cores may run meanwhile.
  [[nodiscard]] std::vector<UndefinedBytes> find_undefined(const Access& source);
  /// The store that is about to be issued brings undefined data to these bytes, counted from its start.
  void store_undefined(ByteRange bytes, Origin origin, bool is_padding = false);
  /// The atomic store that is about to be issued has changed nothing.
  void leave_unchanged() { stored_values_.changed_rows = {}; }
  /// An access that the compiler has ordered after all of the program's earlier ones.
  void observe_ordered(Instruction& instruction, const Access& access);

  /// An address of 0 stands for the whole cache.
  void flush(std::uintptr_t address);

  // For the checker, with the instruction's access to GM.

  /// A short cut for the next element of a line that the same call has just used. If true, nothing more is needed.
  [[nodiscard]] bool continues_stream(const Instruction& instruction, const Access& access) {
    Stream& stream = stream_of(instruction, access);
    const std::uint64_t bytes = access.footprint.run_bytes;
    if (stream.next != access.address || stream.epoch != log_.epoch() || stream.bytes != bytes ||
        stream.line != instruction.site.line || stream.name != instruction.name ||
        access.address % kCacheLineBytes == 0 ||
        !log_.extend(stream.place, access.address - access.allocation->begin, bytes)) {
      return false;
    }
    stream.next += bytes;
    polls_.access(stream.call, access.address);
    return true;
  }
  /// Comes before Ordering sees the instruction. Other cores may run meanwhile.
  void before_scalar_access(Instruction& instruction, const Access& access);
  void observe(Instruction& instruction, const Access& access);
  /// The scalar store has been made. With `origin`, its value is undefined.
  void finish_scalar_store(const Access& store, std::uint64_t old_bits, std::uint64_t bits, const Origin* origin);

  [[nodiscard]] GlobalLog& log() { return log_; }
  [[nodiscard]] PollWatch& polls() { return polls_; }

 private:
  struct Stream {
    std::uintptr_t next = 0;
    std::uint64_t bytes = 0;
    std::uint64_t epoch = 0;
    std::size_t place = 0;
    const char* name = nullptr;
    std::uint32_t line = 0;
    CallId call = 0;
  };

  Stream& stream_of(const Instruction& instruction, const Access& access) {
    return streams_[(instruction.site.line * 2 + (access.is_write ? 1 : 0)) % streams_.size()];
  }
  void open_stream(const Instruction& instruction, const Access& access, CallId call);
  [[nodiscard]] Stamp stamp_here(Pipe pipe);
  void log_stored_undefined(const Access& store, CallId call);
  void follow_cache(Instruction& instruction, GlobalAccess& record);
  void follow_stored_data(const Instruction& instruction, const Access& destination, CallId call);
  void bring_shadow_up_to_date(const Access& read);

  Core& core_;
  CallNumbers& calls_;
  const Ordering& ordering_;
  Definedness& definedness_;

  GlobalLog log_;
  DataCache cache_;
  PollWatch polls_;
  std::uint16_t task_ = 0;
  SharedHorizon horizon_;
  std::uint32_t phase_ = 0;
  std::uint32_t flushes_ = 0;
  bool has_just_flushed_ = false;
  WrittenValues stored_values_;
  std::vector<UndefinedBytes> stored_undefined_;
  bool stores_padding_ = false;  ///< Those bytes only fill up fractals.
  std::array<Stream, 16> streams_;
};

}  // namespace cairn::emu
