#include "sandbox/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <thread>

#include "sandbox/stream.h"

namespace cairn::sandbox {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { received_signal = signal; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous{};
    sigaction(signal, nullptr, &previous);
    if (signal != SIGHUP || previous.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // Respects nohup.
  }
}

void interrupt() { received_signal = SIGTERM; }

void throw_if_interrupted() {
  if (const int signal = received_signal; signal != 0) throw Interrupted(signal);
}

void sleep_seconds(double seconds) {
  for (const Deadline end = seconds_from_now(seconds); Clock::now() < end;) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::min<Clock::duration>(end - Clock::now(), std::chrono::milliseconds(20)));
  }
}

}  // namespace cairn::sandbox
