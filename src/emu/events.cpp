#include "emu/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/json.h"

namespace cairn::emu {
namespace {

constexpr std::size_t kMaxLineBytes = 1 << 16;

/// In the order of Event's alternatives.
constexpr std::array kEventNames = {"launch", "finding", "unsupported", "copy", "out_of_memory", "fatal", "key"};
constexpr auto names_of(Severity) { return std::array{"warning", "error"}; }
constexpr auto names_of(CopyDirection) { return std::array{"host_to_device", "device_to_host", "device_to_device"}; }
constexpr auto names_of(MemoryLimit) { return std::array{"chip", "host"}; }

// Each record lists its fields once, for writing and for reading.

void each_field(PipeBusy& busy, auto visit) {
  visit("scalar", busy.scalar);
  visit("vector", busy.vector);
  visit("mte2", busy.mte2);
  visit("mte3", busy.mte3);
  visit("cube", busy.cube);
  visit("mte1", busy.mte1);
  visit("fixpipe", busy.fixpipe);
}

void each_field(LaunchEvent& launch, auto visit) {
  visit("kernel", launch.kernel);
  visit("file", launch.file);
  visit("line", launch.line);
  visit("builtin", launch.builtin);
  visit("blocks", launch.blocks);
  visit("completed", launch.completed);
  visit("time_us", launch.time_us);
  visit("pipe_busy_us", launch.pipe_busy_us);
  visit("ub_peak_bytes", launch.ub_peak_bytes);
  visit("instructions", launch.instructions);
  visit("gm_read_bytes", launch.gm_read_bytes);
  visit("gm_written_bytes", launch.gm_written_bytes);
  visit("checked", launch.checked);
  visit("coarse", launch.coarse);
  visit("narrowest_float_bits", launch.narrowest_float_bits);
  visit("vector_cores", launch.vector_cores);
  visit("cube_cores", launch.cube_cores);
}

void each_field(Note& note, auto visit) {
  visit("file", note.file);
  visit("line", note.line);
  visit("message", note.message);
}

void each_field(Finding& finding, auto visit) {
  visit("kind", finding.kind);
  visit("severity", finding.severity);
  visit("file", finding.file);
  visit("line", finding.line);
  visit("kernel", finding.kernel);
  visit("core", finding.core);
  visit("message", finding.message);
  visit("fix", finding.fix);
  visit("count", finding.count);
  visit("rule", finding.rule);
  visit("notes", finding.notes);
  visit("on_cube_core", finding.on_cube_core);
}

void each_field(UnsupportedEvent& unsupported, auto visit) {
  visit("name", unsupported.name);
  visit("file", unsupported.file);
  visit("line", unsupported.line);
}

void each_field(CopyEvent& copy, auto visit) {
  visit("direction", copy.direction);
  visit("bytes", copy.bytes);
}

void each_field(OutOfMemoryEvent& failure, auto visit) {
  visit("bytes", failure.bytes);
  visit("limit", failure.limit);
}

void each_field(FatalEvent& fatal, auto visit) {
  visit("exit_code", fatal.exit_code);
  visit("message", fatal.message);
}

void each_field(KeyEvent& event, auto visit) { visit("key", event.key); }

std::size_t index_of(const auto& names, const Json& name) {
  const auto found = std::find(names.begin(), names.end(), name.get<std::string>());
  if (found == names.end()) throw std::out_of_range("unknown name");
  return found - names.begin();
}

template <class Record>
void write_fields(Record& record, Json& object) {
  each_field(record, [&]<class T>(const char* key, T& value) {
    if constexpr (std::is_enum_v<T>) {
      object[key] = names_of(value)[static_cast<std::size_t>(value)];
    } else if constexpr (std::is_same_v<T, PipeBusy>) {
      write_fields(value, object[key]);
    } else if constexpr (std::is_same_v<T, std::vector<Note>>) {
      object[key] = Json::array();
      for (Note& note : value) write_fields(note, object[key].emplace_back());
    } else {
      object[key] = value;
    }
  });
}

template <class Record>
void read_fields(Record& record, const Json& object) {
  each_field(record, [&]<class T>(const char* key, T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(index_of(names_of(value), object.at(key)));
    } else if constexpr (std::is_same_v<T, PipeBusy>) {
      read_fields(value, object.at(key));
    } else if constexpr (std::is_same_v<T, std::vector<Note>>) {
      for (const Json& note : object.at(key)) read_fields(value.emplace_back(), note);
    } else {
      object.at(key).get_to(value);
    }
  });
}

template <std::size_t... kIndex>
Event blank_event(std::size_t index, std::index_sequence<kIndex...>) {
  return std::array{Event(std::in_place_index<kIndex>)...}[index];
}

std::string place(const std::string& file, std::uint32_t line) {
  return file.empty() ? "cairn" : fmt::format("{}:{}", file, line);
}

}  // namespace

std::string event_to_json(const Event& event) {
  Json object = {{"event", kEventNames[event.index()]}};
  std::visit([&](auto record) { write_fields(record, object); }, event);
  return dump_json(object);
}

std::optional<Event> event_from_json(std::string_view line) {
  if (line.size() > kMaxLineBytes) return std::nullopt;
  try {
    const Json object = Json::parse(line, [](int depth, Json::parse_event_t, Json&) {
      if (depth > 4) throw std::out_of_range("nested too deeply");
      return true;
    });
    Event event =
        blank_event(index_of(kEventNames, object.at("event")), std::make_index_sequence<kEventNames.size()>());
    std::visit([&](auto& record) { read_fields(record, object); }, event);
    return event;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::vector<Event> parse_events(std::string_view log) {
  std::vector<Event> events;
  while (!log.empty()) {
    const std::size_t end = std::min(log.find('\n'), log.size() - 1);
    if (auto event = event_from_json(log.substr(0, end + 1))) events.push_back(std::move(*event));
    log.remove_prefix(end + 1);
  }
  return events;
}

std::string format_finding(const Finding& finding) {
  const char* severity = names_of(finding.severity)[static_cast<std::size_t>(finding.severity)];
  std::string text =
      fmt::format("{}: {}: {} [{}]\n", place(finding.file, finding.line), severity, finding.message, finding.kind);
  for (const Note& note : finding.notes) {
    text += note.file.empty() ? "  note: " : place(note.file, note.line) + ": note: ";
    text += note.message + '\n';
  }
  if (!finding.kernel.empty()) {
    text += "  in " + finding.kernel;
    if (finding.core >= 0) text += fmt::format(", {}core {}", finding.on_cube_core ? "cube " : "", finding.core);
    if (finding.count > 1) text += fmt::format(", and {} more like it", finding.count - 1);
    text += '\n';
  }
  if (!finding.rule.empty()) text += fmt::format("  rule: {}\n", finding.rule);
  if (!finding.fix.empty()) text += fmt::format("  fix: {}\n", finding.fix);
  return text;
}

std::string format_unsupported(const UnsupportedEvent& event) {
  return fmt::format("{}: error: not supported by Cairn: {}\n", place(event.file, event.line), event.name);
}

}  // namespace cairn::emu
