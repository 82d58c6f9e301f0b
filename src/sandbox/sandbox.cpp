#include "sandbox/sandbox.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/keeper.h"
#include "sandbox/landlock.h"
#include "sandbox/socket.h"

namespace cairn::sandbox {
namespace {

using Words = std::vector<std::string>;

constexpr std::array kMechanisms = {Mechanism::kBubblewrap, Mechanism::kLandlock, Mechanism::kNone};
constexpr double kTrialSeconds = 20;

fs::path keeper_program() { return installation_root() / "bin" / "cairn-confine"; }

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words keeper_arguments(pid_t owner, int channel, const Policy& policy) {
  Words words = {keeper_program(), std::to_string(owner), std::to_string(channel)};
  append(words, to_words(policy));
  words.emplace_back("--");
  return words;
}

/// bwrap, under a keeper that ties it to this process, and with the keeper's program to run inside.
Words start_bubblewrap(Policy policy, bool lets_nest) {
  policy.readable.push_back(keeper_program());
  Words words = keeper_arguments(::getpid(), -1, Policy());
  append(words, bubblewrap_arguments(policy, lets_nest));
  return words;
}

/// A bwrap that is setuid, and some security modules, let no sandbox make namespaces.
bool can_nest_namespaces() {
  static const bool can = [] {
    const TempDir jobs;
    fs::create_directory(jobs.path() / "job");
    Words words = start_bubblewrap({.writable = {jobs.path()}, .serves_jobs = true}, /*lets_nest=*/true);
    append(words, {keeper_program(), "--try-namespaces", jobs.path() / "job"});
    return run({.arguments = words, .folder = "/"}, seconds_from_now(kTrialSeconds)).status.succeeded();
  }();
  return can;
}

}  // namespace

std::string_view mechanism_name(Mechanism mechanism) {
  constexpr std::array kNames = {"bubblewrap", "landlock", "none"};
  return kNames.at(static_cast<std::size_t>(mechanism));
}

Mechanism choose_mechanism(std::string_view name) {
  for (const Mechanism mechanism : kMechanisms) {
    if (name != "auto" && name != mechanism_name(mechanism)) continue;
    if (mechanism == Mechanism::kNone) return mechanism;
    const Completion trial = run(confine({.arguments = {"/usr/bin/true"}, .folder = "/"}, {.mechanism = mechanism}),
                                 seconds_from_now(kTrialSeconds));
    if (trial.status.succeeded()) return mechanism;
    if (name != "auto") {
      throw NotSupportedError(fmt::format("the {} sandbox does not work here: {}", name, trim(trial.output)));
    }
  }
  throw InputError(
      fmt::format("unknown sandbox '{}'. {}", name, suggest_name(name, {"auto", "bubblewrap", "landlock", "none"})));
}

Mechanism job_mechanism(const Policy& server) {
  if (server.mechanism != Mechanism::kBubblewrap || can_nest_namespaces()) return server.mechanism;
  return landlock_version(server) >= kLeastLandlockVersion ? Mechanism::kLandlock : Mechanism::kNone;
}

Command confine(Command command, const Policy& policy, int channel) {
  Words words;
  if (policy.mechanism == Mechanism::kBubblewrap) {
    words = start_bubblewrap(policy, policy.serves_jobs && can_nest_namespaces());
    Policy inner = policy;
    inner.readable = inner.hidden = {};  // The mounts have seen to these.
    append(words, keeper_arguments(0, channel, inner));
  } else {
    words = keeper_arguments(::getpid(), channel, policy);
  }
  append(words, command.arguments);
  command.arguments = std::move(words);
  command.closes_others = true;
  return command;
}

ConfinedCompletion run_confined(Command command, const Policy& policy, Deadline deadline) {
  SocketPair channel;
  const int number = command.first_unlisted_descriptor();
  command.descriptors[number] = channel.theirs.get();
  const Completion done = run(confine(std::move(command), policy, number), deadline, policy.caps[Cap::kOutput]);
  Capture report(std::move(channel.ours), 4 * kKiB);
  report.drain();

  ConfinedCompletion result{done};
  if (const std::optional<Ending> ending = parse_ending(report.text()); ending && !done.status.timed_out) {
    result.status = ending->status;
    result.exceeded = ending->exceeded;
  } else if (!ending && done.output.starts_with("bwrap: ")) {
    throw InternalError(fmt::format("cannot set up the sandbox: {}", first_line(done.output)));
  }
  if (policy.caps.is_passed(Cap::kOutput, done.output_bytes)) result.exceeded = Cap::kOutput;
  if (!result.exceeded && !result.status.succeeded() && policy.caps[Cap::kDescriptors] != 0 &&
      blames_descriptor_cap(done.output)) {
    result.exceeded = Cap::kDescriptors;
  }
  if (result.exceeded) result.status = {.signal = SIGKILL};
  return result;
}

bool blames_descriptor_cap(std::string_view messages) {
  return messages.find("Too many open files") != std::string_view::npos &&
         messages.find("Too many open files in system") == std::string_view::npos;
}

}  // namespace cairn::sandbox
