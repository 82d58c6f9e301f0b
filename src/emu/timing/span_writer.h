// Keeps the names and lines that steps are too small for, and turns a core's schedule into a Timeline's spans.
#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "emu/timeline.h"

namespace cairn::emu {

class SpanWriter {
 public:
  SpanWriter(Timeline& timeline, std::int64_t core) : timeline_(timeline), core_(core) {}

  // While recording.

  /// Between two steps, all the scalar work of one call or line becomes one span. So a loop takes no memory.
  void note_scalar(const char* name, Site site, double cycles);
  void note_step(const char* name, Site site, double conflict_cycles);

  // While scheduling, in the same order.

  /// Writes the scalar work before the next step or, if there is none, all that is left.
  void begin_step(double start_cycle, double end_cycle);
  /// Of the step begun last. What a pipe's earlier spans cover is cut off.
  void work(Pipe pipe, double start_cycle, double end_cycle, double hbm_bytes = 0, double l2_bytes = 0);
  void wait(Pipe pipe, double start_cycle, double end_cycle, Wait why, Pipe other);

 private:
  struct Note {
    const char* name = "";
    Site site = Site();
    double cycles = 0;  ///< For a step, those lost to conflicts.
    bool is_step = false;
  };

  void write(const Note& note, Span span);

  Timeline& timeline_;
  std::int64_t core_;
  std::deque<Note> notes_;
  Note step_;
  std::array<double, kPipes> written_until_{};
};

}  // namespace cairn::emu
