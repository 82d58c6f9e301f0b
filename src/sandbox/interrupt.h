// Ending a run tidily on Ctrl-C or SIGTERM.
#pragma once

#include <exception>

namespace cairn::sandbox {

/// Unwinds the stack, so that children are ended and scratch folders removed.
struct Interrupted : std::exception {
  explicit Interrupted(int signal_number) : signal(signal_number) {}
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
  int signal;
};

/// From now on the first SIGINT, SIGTERM or SIGHUP makes throw_if_interrupted throw. A second one kills.
void catch_interrupts();

/// As if SIGTERM had been caught.
void interrupt();

/// Everything that waits calls this at least ten times a second.
void throw_if_interrupted();

/// Throws Interrupted.
void sleep_seconds(double seconds);

}  // namespace cairn::sandbox
