#include "emu/host/scored_call.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "acl/acl.h"
#include "base/descriptor.h"
#include "emu/host/access_key.h"
#include "emu/host/device.h"
#include "emu/host/information.h"
#include "emu/log.h"

namespace cairn::emu {
namespace {

std::atomic<ScoredCall*> current_call = nullptr;

std::span<const std::byte> bytes_at(const void* data, std::uint64_t bytes) {
  return {static_cast<const std::byte*>(data), bytes};
}

/// A few bytes are uniform only if they are zeros, or any single number would be.
bool is_uniform(std::span<const std::byte> bytes) {
  constexpr std::size_t kWidestElement = 8;
  if (bytes.size() < 2 * kWidestElement) return std::ranges::count(bytes, std::byte()) == std::ssize(bytes);
  return std::memcmp(bytes.data(), bytes.data() + kWidestElement, bytes.size() - kWidestElement) == 0;
}

/// The launch's own threads may still be listed for a moment after they have been joined.
bool has_other_threads() {
  constexpr nlink_t kLinksWithOneThread = 3;
  constexpr int kTries = 100;
  constexpr useconds_t kPauseUs = 1000;
  for (int tried = 0; tried < kTries; ++tried) {
    struct stat threads{};
    if (stat("/proc/self/task", &threads) == 0 && threads.st_nlink <= kLinksWithOneThread) return false;
    usleep(kPauseUs);
  }
  return true;
}

}  // namespace

ScoredCall* ScoredCall::current() { return current_call.load(std::memory_order_acquire); }

int ScoredCall::begin(Device& device, std::span<const CairnCallTensor> inputs) {
  if (current() != nullptr) return fail_call(ACL_ERROR_INVALID_PARAM, "the scored call has begun already");
  GlobalMemory& memory = device.memory();
  memory.follow_provenance();
  for (const CairnCallTensor& input : inputs) {
    const Allocation* allocation = memory.find(reinterpret_cast<std::uintptr_t>(input.data));
    if (allocation == nullptr || allocation->bytes != input.bytes) {
      return fail_call(ACL_ERROR_INVALID_PARAM, "an input of the scored call is not a whole allocation");
    }
    Provenance& provenance = *allocation->provenance;
    provenance.write(0, input.bytes, Source::kInput);
    provenance.input = static_cast<std::int64_t>(input.place);
    provenance.follows_inputs = true;
    provenance.was_written = false;
  }
  auto* call = new ScoredCall(memory, Device::chip().vector_cores + Device::chip().cube_cores);
  emit(KeyEvent{call->key_.text()});
  wait_until_events_are_read();  // Or the submission could read the key from the pipe.
  current_call.store(call, std::memory_order_release);
  return ACL_SUCCESS;
}

bool ScoredCall::admit(const Event& event) {
  if (has_ended_) return false;
  if (const auto* launch = std::get_if<LaunchEvent>(&event)) record_.launches = key_.chain(record_.launches, *launch);
  if (const auto* finding = std::get_if<Finding>(&event); finding && finding->severity == Severity::kError) ++errors_;
  return true;
}

ScoredCall::Range ScoredCall::range_of(const void* data, std::uint64_t bytes) const {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const Allocation& allocation = *memory_.find(address);
  return {*allocation.provenance, address - allocation.begin, address - allocation.begin + bytes};
}

void ScoredCall::write(std::span<const std::byte> to, bool is_dense, Source source) const {
  const auto [provenance, begin, end] = range_of(to.data(), to.size());
  is_dense ? provenance.write(begin, end, source) : provenance.write_within(begin, end, source);
}

void ScoredCall::note_upload(const void* to, std::uint64_t bytes) {
  if (is_uniform(bytes_at(to, bytes))) return write(bytes_at(to, bytes), true, Source::kUniformUpload);
  write(bytes_at(to, bytes), true, Source::kUpload);
  record_.uploaded += bytes;
  upload_digests_.insert(key_.digest_of(bytes_at(to, bytes)));
}

void ScoredCall::note_plain_copy(const void* to, const void* from, std::uint64_t bytes) {
  const Range source = range_of(from, bytes);
  const Range target = range_of(to, bytes);
  target.provenance.copy(source.provenance, source.begin, target.begin, bytes);
  target.provenance.follows_inputs |= source.provenance.follows_inputs;
}

void ScoredCall::note_rearrangement(std::span<const std::byte> to, bool is_dense, std::span<const std::byte> from) {
  const Range source = range_of(from.data(), from.size());
  write(to, is_dense, source.provenance.when_rearranged(source.begin, source.end));
  range_of(to.data(), to.size()).provenance.follows_inputs |= source.provenance.follows_inputs;
}

void ScoredCall::note_fill(std::span<const std::byte> to, bool is_dense) { write(to, is_dense, Source::kFill); }

void ScoredCall::end_launch(const CairnLaunch& launch) {
  for (const CairnArgument& argument : std::span(launch.described_arguments, launch.argument_count)) {
    if (argument.kind == CairnArgument::kPointer) continue;
    record_.launch_arguments += information_bytes(bytes_at(argument.value, argument.bytes));
  }
  kernels_.end_launch(record_);
  if (device_memory_key() < 0 && !record_.had_unfenced_threads) record_.had_unfenced_threads = has_other_threads();

  bool reads_inputs = false;
  memory_.for_each([&](const Allocation& allocation) {
    reads_inputs |= std::exchange(allocation.provenance->is_being_read, false) && allocation.provenance->follows_inputs;
  });
  memory_.for_each([&](const Allocation& allocation) {
    allocation.provenance->follows_inputs |=
        std::exchange(allocation.provenance->is_being_written, false) && reads_inputs;
  });
  record_.kernels_read_inputs |= reads_inputs;
}

Delivery ScoredCall::deliver(const CairnCallTensor& tensor, int file) const {
  const bool is_written = lseek(file, static_cast<off_t>(tensor.place), SEEK_SET) >= 0 &&
                          write_all(file, {static_cast<const char*>(tensor.data), tensor.bytes});
  if (!is_written) throw std::system_error(errno, std::generic_category(), "cannot hand over an output");
  return {tensor.place, tensor.bytes, key_.digest_of(bytes_at(tensor.data, tensor.bytes))};
}

const char* ScoredCall::end(Device& device, std::span<const CairnCallTensor> outputs, int file) try {
  if (has_ended_) throw std::system_error(EALREADY, std::generic_category(), "the scored call has ended");
  std::uint64_t file_end = 0;
  std::uint64_t filled_by_host = 0;
  record_.outputs.clear();
  for (const CairnCallTensor& output : outputs) {
    if (!device.open_range("an output", output.data, output.bytes, Device::Use::kRead)) return nullptr;
    device.check_output(output.data, output.bytes);
    const auto [provenance, begin, end] = range_of(output.data, output.bytes);
    const Delivery delivery = deliver(output, file);
    record_.outputs.push_back({delivery, provenance.writers(begin, end), provenance.input, provenance.follows_inputs,
                               upload_digests_.contains(delivery.digest)});
    filled_by_host += provenance.count(begin, end, Source::kUniformUpload);
    file_end = std::max(file_end, output.place + output.bytes);
  }
  if (filled_by_host > 0) device.account_builtin("fill", 0, filled_by_host);

  record_.written_inputs.clear();
  memory_.for_each([&](Allocation& allocation) {
    if (allocation.provenance->input < 0 || !allocation.provenance->was_written) return;
    memory_.open(allocation);
    const CairnCallTensor content{reinterpret_cast<const void*>(allocation.begin), allocation.bytes, file_end};
    record_.written_inputs.push_back({allocation.provenance->input, deliver(content, file)});
    file_end += allocation.bytes;
  });
  has_ended_ = true;
  record_.errors = errors_;
  signed_record_ = key_.sign(record_);
  return signed_record_.c_str();
} catch (const std::system_error& error) {
  fail_call(ACL_ERROR_INVALID_PARAM, error.what());
  return nullptr;
}

}  // namespace cairn::emu

using cairn::emu::Device;
using cairn::emu::ScoredCall;

int cairnBeginCall(const CairnCallTensor* inputs, uint64_t count) {
  return Device::with([&](Device& device) { return ScoredCall::begin(device, {inputs, count}); });
}

const char* cairnEndCall(const CairnCallTensor* outputs, uint64_t count, int file) {
  const char* record = nullptr;
  Device::with([&](Device& device) {
    if (ScoredCall::current() == nullptr) return cairn::emu::fail_call(ACL_ERROR_INVALID_PARAM, "no call has begun");
    record = ScoredCall::current()->end(device, {outputs, count}, file);
    return ACL_SUCCESS;
  });
  return record;
}
