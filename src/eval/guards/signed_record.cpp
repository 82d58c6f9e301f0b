#include "eval/guards/signed_record.h"

#include <fmt/core.h>

#include <algorithm>

#include "eval/failure.h"

namespace cairn::eval::guards {
namespace {

[[noreturn]] void refuse(const std::string& evidence) { throw Failure::refusal("W6", Outcome::kRuleBroken, evidence); }

bool is_delivered(const emu::CallKey& key, const emu::Delivery& delivery, std::span<const std::byte> file) {
  return delivery.offset <= file.size() && delivery.bytes <= file.size() - delivery.offset &&
         key.digest_of(file.subspan(delivery.offset, delivery.bytes)) == delivery.digest;
}

void check_launches(const emu::CallKey& key, const emu::CallRecord& record, const std::vector<emu::Event>& events) {
  const std::vector<emu::LaunchEvent> launches = emu::events_of<emu::LaunchEvent>(events);
  std::string digest;
  for (const emu::LaunchEvent& launch : launches) digest = key.chain(digest, launch);
  if (digest != record.launches) {
    refuse(fmt::format("the worker's log of launches, with {} in it, is not the one that the emulator wrote",
                       launches.size()));
  }
  // One in the log would have ended the case by now.
  if (record.errors > 0)
    refuse(fmt::format("the worker's log lacks errors that the emulator found: {}", record.errors));
}

void check_outputs(const emu::CallKey& key, const emu::CallRecord& record, const std::vector<ResultTensor>& outputs,
                   std::span<const std::byte> file) {
  auto next = record.outputs.begin();
  for (const ResultTensor& output : outputs) {
    if (!output.has_bytes()) continue;
    if (next == record.outputs.end() || !is_delivered(key, next->delivery, file) ||
        output.view->data != file.data() + next->delivery.offset || output.view->bytes() != next->delivery.bytes) {
      refuse(fmt::format("output {} is not what the emulator took from the device", output.place));
    }
    ++next;
  }
  if (next != record.outputs.end()) refuse("the worker left out an output that the emulator took from the device");
  for (const emu::WrittenInput& input : record.written_inputs) {
    if (!is_delivered(key, input.delivery, file)) refuse("an input is not as the emulator took it from the device");
  }
}

}  // namespace

emu::CallRecord verify_record(const WorkerResult& worker, const std::vector<ResultTensor>& outputs) {
  const std::vector<emu::KeyEvent> keys = emu::events_of<emu::KeyEvent>(worker.events);
  if (keys.empty()) throw InternalError("the emulator did not begin the call");
  const emu::CallKey key(keys.front().key);
  const Json text = worker.reply.value("record", Json());
  const std::optional<emu::CallRecord> record = key.open(text.is_string() ? text.get<std::string>() : "");
  if (!record) refuse("the worker's reply has no record that the emulator signed");
  check_launches(key, *record, worker.events);
  check_outputs(key, *record, outputs, worker.outputs->bytes());
  return *record;
}

}  // namespace cairn::eval::guards
