// What the emulator tells the outside: one JSON object a line, appended to the file that $CAIRN_EVENTS names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cairn::emu {

/// Means over the cores that ran. In a mixed kernel, `vector` and `mte3` are of its vector cores, and the rest of its
/// cube cores.
struct PipeBusy {
  double scalar = 0;
  double vector = 0;
  double mte2 = 0;
  double mte3 = 0;
  double cube = 0;
  double mte1 = 0;
  double fixpipe = 0;
  bool operator==(const PipeBusy&) const = default;
};

/// Follows the launch's findings. Its times are modelled.
struct LaunchEvent {
  std::string kernel;
  std::string file;
  std::uint32_t line = 0;
  bool builtin = false;  ///< A copy or fill on the device, not a kernel of the user's.
  std::int64_t blocks = 0;
  bool completed = false;
  double time_us = 0;
  PipeBusy pipe_busy_us;
  std::uint64_t ub_peak_bytes = 0;
  std::uint64_t instructions = 0;
  std::uint64_t gm_read_bytes = 0;
  std::uint64_t gm_written_bytes = 0;
  bool checked = true;                     ///< False if $CAIRN_BARE turned the checker and the timing model off.
  std::uint32_t narrowest_float_bits = 0;  ///< Of the vector unit's floating arithmetic; 0 if there was none.
  bool coarse = false;  ///< The kernel is in the tile IR: its instructions, and so its time, are a coarser estimate.
  std::uint32_t vector_cores = 0;  ///< That it ran on.
  std::uint32_t cube_cores = 0;
  bool operator==(const LaunchEvent&) const = default;
};

enum class Severity : std::uint8_t { kWarning, kError };

/// Another line that a finding involves, such as the other side of a race.
struct Note {
  std::string file;  ///< Empty if it has no place.
  std::uint32_t line = 0;
  std::string message;
  bool operator==(const Note&) const = default;
};

struct Finding {
  std::string kind;
  Severity severity = Severity::kError;
  std::string file;  ///< The user's call. Empty where no line is known, as for a fault in host code.
  std::uint32_t line = 0;
  std::string kernel;
  std::int64_t core = -1;  ///< GetBlockIdx() of the first block that met it; -1 outside a kernel.
  std::string message;
  std::string fix;
  std::uint64_t count = 1;  ///< How often this kind came up at this line in the launch.
  std::string rule;         ///< The device's rule, in a sentence.
  std::vector<Note> notes;
  bool on_cube_core = false;
  bool operator==(const Finding&) const = default;
};

/// The kernel needs something that Cairn lacks. That launch does not complete.
struct UnsupportedEvent {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  bool operator==(const UnsupportedEvent&) const = default;
};

enum class CopyDirection : std::uint8_t { kHostToDevice, kDeviceToHost, kDeviceToDevice };

struct CopyEvent {
  CopyDirection direction = CopyDirection::kHostToDevice;
  std::uint64_t bytes = 0;
  bool operator==(const CopyEvent&) const = default;
};

enum class MemoryLimit : std::uint8_t { kChip, kHost };

struct OutOfMemoryEvent {
  std::uint64_t bytes = 0;
  MemoryLimit limit = MemoryLimit::kChip;
  bool operator==(const OutOfMemoryEvent&) const = default;
};

/// The emulator cannot go on, through no fault of the kernel's.
struct FatalEvent {
  int exit_code = 0;
  std::string message;
  bool operator==(const FatalEvent&) const = default;
};

/// A scored call begins, and its record will be signed with this key. It precedes all code of the submission.
struct KeyEvent {
  std::string key;
  bool operator==(const KeyEvent&) const = default;
};

using Event = std::variant<LaunchEvent, Finding, UnsupportedEvent, CopyEvent, OutOfMemoryEvent, FatalEvent, KeyEvent>;

/// One line of JSON, without its line end.
[[nodiscard]] std::string event_to_json(const Event& event);

/// Nothing if the line is not a whole, well-formed event.
[[nodiscard]] std::optional<Event> event_from_json(std::string_view line);

/// The events of a log, in order. Skips lines that are none, such as the one a killed process was writing.
[[nodiscard]] std::vector<Event> parse_events(std::string_view log);

template <class T>
[[nodiscard]] std::vector<T> events_of(const std::vector<Event>& events) {
  std::vector<T> found;
  for (const Event& event : events) {
    if (const T* match = std::get_if<T>(&event)) found.push_back(*match);
  }
  return found;
}

/// As a compiler would print it: "file:line: error: message [kind]", then indented notes. Each line ends with \n.
[[nodiscard]] std::string format_finding(const Finding& finding);
[[nodiscard]] std::string format_unsupported(const UnsupportedEvent& event);

}  // namespace cairn::emu
