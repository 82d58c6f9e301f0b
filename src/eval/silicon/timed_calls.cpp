#include "eval/silicon/timed_calls.h"

#include <algorithm>

#include "eval/guards/fresh_values.h"
#include "eval/silicon/statistics.h"
#include "task/inputs.h"

namespace cairn::eval::silicon {
namespace {

std::uint64_t count_in(const Json& reply, const char* key) {
  return reply.contains(key) && reply[key].is_number_unsigned() ? reply[key].get<std::uint64_t>() : 0;
}

/// Unless the submission is seen to be at fault, what goes wrong with the profiler is not its failure.
Answer ask_profiler(DeviceWorker& worker, const char* command) try {
  return worker.ask(command);
} catch (const Failure& failure) {
  if (!failure.guard.empty() || failure.outcome == Outcome::kDeviceFault) throw;
  throw ProfileError(failure.what() + ("\n" + failure.details));
}

TimedCalls profile_calls(DeviceWorker& worker, const Landmarks& landmarks, Json request, CallSource& source,
                         const std::function<void(Call, Answer)>& take) {
  TimedCalls timed;
  for (std::size_t number = 0; number <= source.timed_calls(); ++number) {
    Call call = source.next();
    if (number == 1) timed.are_clocks_steady = ask_profiler(worker, "begin").reply.value("steady", Json()) == true;
    request["arguments"] = call.arguments;
    Answer answer = worker.ask("call", request, *call.inputs.memory);
    if (number > 0) {
      timed.exchanges.push_back(answer.exchange);
      timed.is_cache_cold = timed.is_cache_cold && answer.reply.value("cold", Json()) == true;
      timed.bytes_to_host = std::max(timed.bytes_to_host, count_in(answer.reply, "bytes_to_host"));
      timed.bytes_to_device = std::max(timed.bytes_to_device, count_in(answer.reply, "bytes_to_device"));
    }
    take(std::move(call), std::move(answer));
  }
  const Answer profile = ask_profiler(worker, "end");
  if (profile.outputs->bytes().size() > kGiB) throw ProfileError("its file is longer than 1 GiB");
  timed.windows =
      cut_profile(worker.setup().target.read_profile(profile.outputs->text()), landmarks, source.timed_calls());
  for (const Window& window : timed.windows) {
    timed.bytes_to_host = std::max(timed.bytes_to_host, window.bytes_copied(Activity::Kind::kCopyToHost));
    timed.bytes_to_device = std::max(timed.bytes_to_device, window.bytes_copied(Activity::Kind::kCopyToDevice));
  }
  return timed;
}

}  // namespace

CallSource::CallSource(const Settings& settings, Reference& reference, const Operator& op, const task::Case& form,
                       std::size_t ahead, std::size_t round)
    : timed_calls_(settings.samples > 0 ? settings.samples : sample_count(form.input_bytes())), ahead_(ahead) {
  make_ = [&settings, &reference, &op, &form, earlier = round * timed_calls_](std::size_t number) {
    Call call{.number = number,
              .seed = number == 0 ? task::case_seed(op.task, form, settings.seed)
                                  : guards::fresh_seed(settings, op.task, form, earlier + number)};
    call.inputs = reference.make_inputs(op.task, op.interface, form, call.seed);
    call.arguments = op.interface.arguments(form, call.inputs);
    return call;
  };
  order_more();
}

void CallSource::order_more() {
  while (pending_.size() < ahead_ && ordered_ <= timed_calls_)
    pending_.push_back(std::async(std::launch::async, make_, ordered_++));
}

Call CallSource::next() {
  if (pending_.empty()) return make_(ordered_++);
  std::future<Call> oldest = std::move(pending_.front());
  pending_.pop_front();
  order_more();
  return oldest.get();
}

Timing TimedCalls::timing() const {
  Timing timing{.is_cache_cold = is_cache_cold, .are_clocks_steady = are_clocks_steady};
  for (const Window& window : windows) timing.samples_us.push_back(window.time_us());
  const double median_us = timing.median_us();
  const Window& middle = *std::ranges::min_element(
      windows, {}, [&](const Window& window) { return std::abs(window.time_us() - median_us); });
  std::set<std::int64_t> streams;
  for (const Activity& activity : middle.inside) {
    if (!is_timed(activity)) continue;
    timing.kernel_us[activity.signature.name] += activity.duration_us;
    ++timing.launches;
    streams.insert(activity.stream);
  }
  timing.streams = streams.size();
  return timing;
}

TimedCalls time_calls(DeviceWorker& worker, const Landmarks& landmarks, Json request, CallSource& source,
                      const std::function<void(Call, Answer)>& take) try {
  return profile_calls(worker, landmarks, std::move(request), source, take);
} catch (const ProfileError&) {
  worker.discard();
  throw;
} catch (const std::exception&) {
  try {
    if (worker.is_open()) (void)worker.ask("end");
  } catch (const Failure&) {
    worker.discard();
  }
  throw;
}

}  // namespace cairn::eval::silicon
