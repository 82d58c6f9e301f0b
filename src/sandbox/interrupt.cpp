#include "sandbox/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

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

void throw_if_interrupted() {
  if (const int signal = received_signal; signal != 0) throw Interrupted(signal);
}

}  // namespace cairn::sandbox
