#include "emu/timing/span_writer.h"

#include <algorithm>

namespace cairn::emu {

void SpanWriter::note_scalar(const char* name, Site site, double cycles) {
  for (auto note = notes_.rbegin(); note != notes_.rend() && !note->is_step; ++note) {
    if (note->site.line != site.line || note->site.file != site.file || note->name != name) continue;
    note->cycles += cycles;
    return;
  }
  notes_.push_back({name, site, cycles, false});
}

void SpanWriter::note_step(const char* name, Site site, double conflict_cycles) {
  notes_.push_back({name, site, conflict_cycles, true});
}

void SpanWriter::begin_step(double start_cycle, double end_cycle) {
  while (!notes_.empty()) {
    const Note note = notes_.front();
    notes_.pop_front();
    if (note.is_step) {
      step_ = note;
      return;
    }
    // A step holds the sum of these, rounded.
    const bool is_last = notes_.empty() || notes_.front().is_step;
    const double end = is_last ? end_cycle : std::min(start_cycle + note.cycles, end_cycle);
    write(note, {.start_cycle = start_cycle, .end_cycle = end});
    start_cycle = end;
  }
}

void SpanWriter::work(Pipe pipe, double start_cycle, double end_cycle, double hbm_bytes, double l2_bytes) {
  write(step_, {.pipe = pipe,
                .start_cycle = start_cycle,
                .end_cycle = end_cycle,
                .conflict_cycles = step_.cycles,
                .hbm_bytes = hbm_bytes,
                .l2_bytes = l2_bytes});
}

void SpanWriter::wait(Pipe pipe, double start_cycle, double end_cycle, Wait why, Pipe other) {
  write(step_, {.pipe = pipe, .start_cycle = start_cycle, .end_cycle = end_cycle, .wait = why, .other = other});
}

void SpanWriter::write(const Note& note, Span span) {
  double& until = written_until_[static_cast<std::size_t>(span.pipe)];
  span.start_cycle = std::max(span.start_cycle, until);
  if (span.end_cycle <= span.start_cycle) return;
  until = span.end_cycle;
  span.core = core_;
  span.name = note.name;
  span.site = note.site;
  timeline_.add(span);
}

}  // namespace cairn::emu
