// A reader of one core's instruction stream: it counts each line's calls, and the bytes touched in each buffer.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "emu/buffer_table.h"
#include "emu/profile/tally.h"

namespace cairn::emu::profile {

/// A set of the byte addresses in [begin, end).
class ByteSet {
 public:
  ByteSet() = default;
  ByteSet(std::uint64_t begin, std::uint64_t end) : begin_(begin), end_(end) {}

  /// Ignores what lies outside the set's range.
  void add(std::uint64_t address, const Footprint& footprint);
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  void add_run(std::uint64_t first, std::uint64_t count);

  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t size_ = 0;
  std::vector<std::uint64_t> words_;  ///< Empty until the first byte.
};

class CoreUsage {
 public:
  CoreUsage(CoreKind kind, std::uint64_t ub_bytes)
      : kind_(kind), ub_bytes_(ub_bytes), in_ub_(0, ub_bytes), in_no_buffer_(0, ub_bytes) {}

  /// On the core's own thread.
  void observe(const Instruction& instruction, const BufferTable& table, std::int64_t block);

  /// Adds what it saw to the launch's activities, buffers and touched bytes. Call it once.
  void finish(KernelTotals& launch);

  /// Vector work in the steps of docs/limits.md.
  [[nodiscard]] double vector_steps() const { return vector_steps_; }

 private:
  /// An entry of the buffer table, as last seen.
  struct Followed {
    std::uint32_t pool = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Site made_at = Site();
    bool is_queue = false;
    ByteSet touched;
  };

  void follow(const BufferTable& table);
  void touch(const Access& access);
  void note_peaks();
  void end_block();

  CoreKind kind_;
  std::uint64_t ub_bytes_;
  Tally tally_;
  double vector_steps_ = 0;
  std::int64_t block_ = -1;
  std::vector<Followed> followed_;
  ByteSet in_ub_;
  ByteSet in_no_buffer_;
  KernelTotals peaks_;
};

}  // namespace cairn::emu::profile
