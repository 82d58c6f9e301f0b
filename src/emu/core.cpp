#include "emu/core.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/rounding.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"
#include "emu/profile/core_usage.h"
#include "emu/workspace.h"

namespace cairn::emu {
namespace {

[[noreturn]] void refuse_host_call(const char* name, Site site) {
  emit(Finding{.kind = "host-call",
               .file = site.file,
               .line = site.line,
               .message = fmt::format("{} was called from host code", name),
               .fix = "Call it only from a kernel, and start kernels with <<<>>>."});
  std::abort();
}

std::string with_name(const Instruction& instruction, std::string_view message) {
  return fmt::format("{}{}{}", instruction.name, *instruction.name != '\0' ? ": " : "", message);
}

}  // namespace

Core& Core::current() {
  CoreParts* parts = CoreParts::running();
  if (parts == nullptr) refuse_host_call("A device function", Site(Site::Here(), "", 0));
  return parts->core;
}

Core& Core::begin(const char* name, Pipe pipe, Site site) {
  CoreParts* parts = CoreParts::running();
  if (parts == nullptr) refuse_host_call(name, site);
  Core& core = parts->core;
  if (parts->checker.expects_scalar_store()) {
    parts->checker.finish_scalar_store();
    parts->pause_if_due();
  }
  core.blame(core.enclosing_name_ != nullptr ? core.enclosing_name_ : name, site);
  core.instruction_.pipe = pipe;
  core.instruction_.scalar = {};
  core.instruction_.awaited_pipes = 0;
  core.instruction_.has_unit_flag = core.instruction_.converts_layout = core.instruction_.misses_cache = false;
  core.instruction_.accesses.clear();
  return core;
}

bool Core::skips(CoreKind kind, const char* name, Site site) {
  CoreParts* parts = CoreParts::running();
  if (parts == nullptr || parts->core.kind_ == kind) [[likely]]
    return false;
  if (parts->placement.is_mixed()) return true;
  Core& core = begin(name, Pipe::kScalar, site);
  if (!core.repeats_warning("wrong-core")) {
    core.warn("wrong-core",
              fmt::format("does nothing, since the kernel has no {} core", kind == CoreKind::kCube ? "cube" : "vector"),
              "Declare the kernel __mix__(1, 2), or state no core type.");
  }
  return true;
}

const Chip& Core::chip() const { return parts_.chip; }
const Placement& Core::placement() const { return parts_.placement; }
std::uint32_t Core::index() const { return parts_.index; }

LocalRef Core::whole(Memory memory) const {
  return {0, 0, static_cast<std::uint32_t>(capacity_of(parts_.chip, memory)), memory};
}

LocalRef Core::spare_ub() const {
  const auto begin = static_cast<std::uint32_t>(parts_.local.spare().base);
  return {begin, begin, begin + LocalMemory::kSpareBytes, Memory::kUb, 0, LocalMemory::kSpareBuffer};
}

std::uint64_t Core::flat_address(const LocalRef& tensor) const {
  return parts_.local.region(tensor.memory).base + tensor.address;
}

const std::byte* Core::read(const LocalRef& tensor, const char* role, const Footprint& footprint,
                            std::uint32_t alignment) {
  return access(tensor, role, footprint, alignment, false);
}

std::byte* Core::write(const LocalRef& tensor, const char* role, const Footprint& footprint, std::uint32_t alignment) {
  return access(tensor, role, footprint, alignment, true);
}

const std::byte* Core::read(GlobalRef tensor, const char* role, const Footprint& footprint) {
  return access(tensor, role, footprint, false);
}

std::byte* Core::write(GlobalRef tensor, const char* role, const Footprint& footprint) {
  return access(tensor, role, footprint, true);
}

// Field by field: copying a struct that was just filled in stalls the processor.
inline Access& Core::add_access(Memory memory, bool is_write, std::uint64_t address, const Footprint& footprint,
                                const char* role) {
  Access& access = instruction_.accesses.emplace_back();
  access.memory = memory;
  access.is_write = is_write;
  access.address = address;
  access.footprint = footprint;
  access.role = role;
  return access;
}

std::byte* Core::access(const LocalRef& tensor, const char* role, const Footprint& footprint, std::uint32_t alignment,
                        bool is_write) {
  const std::uint64_t extent = footprint.extent();
  LocalMemory& local = parts_.local;
  if (extent == 0) return local.pages().data();
  const Region& region = local.region(tensor.memory);
  const bool is_spare = tensor.buffer == LocalMemory::kSpareBuffer;
  const auto address = static_cast<std::uint64_t>(tensor.address);
  const std::uint64_t limit = std::min<std::uint64_t>(tensor.end, is_spare ? local.size() : region.bytes);
  if ((address & (alignment - 1)) != 0 || address < tensor.begin || address > limit || extent > limit - address)
      [[unlikely]] {
    check_unusual(tensor, role, extent, alignment, is_write);
  }
  if (tensor.buffer != 0) check_state(tensor, role);
  add_access(tensor.memory, is_write, region.base + address, footprint, role).overruns = address + extent > limit;
  if (tensor.memory == Memory::kUb && !is_spare)
    parts_.totals.ub_peak_bytes = std::max(parts_.totals.ub_peak_bytes, address + extent);
  return local.use(region.base + address, extent);
}

/// These are warnings: where the result can differ, there is also a race.
void Core::check_state(const LocalRef& tensor, const char* role) {
  const std::vector<Buffer>& table = parts_.buffers.buffers;
  if (tensor.buffer > table.size()) return;
  const Buffer& buffer = table[tensor.buffer - 1];
  if (buffer.state == Buffer::State::kHeld || buffer.state == Buffer::State::kScratch) [[likely]]
    return;
  if (buffer.pool == 0 || buffer.tensor.begin != tensor.begin) return;
  if (buffer.state == Buffer::State::kFree) {
    if (repeats_warning("use-after-free")) return;
    warn("use-after-free", fmt::format("{} was freed at {}", role, line_name(buffer.changed_at, instruction().site)),
         "Call FreeTensor after the tensor's last use.");
  } else if (!repeats_warning("queue-misuse")) {
    warn("queue-misuse",
         fmt::format("{} is in its queue, since the EnQue at {}", role,
                     line_name(buffer.changed_at, instruction().site)),
         "Call EnQue after the tensor is filled, and DeQue before it is used.");
  }
}

/// Returns only for a read that passes its buffer's end by less than a repeat, as rounding a count up does.
void Core::check_unusual(const LocalRef& tensor, const char* role, std::uint64_t extent, std::uint32_t alignment,
                         bool is_write) {
  if (tensor.memory == Memory::kNone) {
    fault("uninitialized-tensor", fmt::format("{} has no buffer", role),
          "Take it from AllocTensor, DeQue or Get, after InitBuffer.");
  }
  const char* const memory = sdk::memory_name(tensor.memory);
  const std::uint64_t capacity = parts_.local.region(tensor.memory).bytes;
  if (capacity == 0) {
    fault("wrong-memory",
          fmt::format("{} is in {}, which a {} core cannot reach", role, memory,
                      kind_ == CoreKind::kCube ? "cube" : "vector"),
          "Check the tensor's position. The two kinds of core exchange data through GM.");
  }
  if (tensor.address % alignment != 0) {
    fault("misaligned",
          fmt::format("{} starts at {} address {}, which is no multiple of {} bytes", role, memory, tensor.address,
                      alignment),
          fmt::format("Use offsets that are multiples of {} bytes, padding each row to that.", alignment));
  }
  const std::int64_t end = tensor.address + static_cast<std::int64_t>(std::min<std::uint64_t>(extent, INT64_MAX / 2));
  const bool leaves_memory = tensor.address < 0 || end > static_cast<std::int64_t>(capacity);
  const bool is_tolerated = !is_write && !leaves_memory && tensor.address >= tensor.begin &&
                            tensor.address < tensor.end && end - tensor.end < kRepeatBytes;
  if (is_tolerated && repeats_warning("out-of-bounds")) return;

  std::string message = fmt::format("{} {} bytes {} to {} of a buffer of {}", role, verb_of(is_write),
                                    tensor.address - tensor.begin, end - tensor.begin - 1, tensor.end - tensor.begin);
  if (const Buffer* buffer = parts_.buffers.find(tensor))
    message += fmt::format(" ({})", line_name(buffer->made_at, instruction().site));
  if (leaves_memory) message += fmt::format(", and leaves the {} bytes of {}", capacity, memory);
  if (!is_tolerated) {
    fault("out-of-bounds", message,
          "Check the count, offset and strides against the buffer's size, which is in bytes.");
  }
  warn("out-of-bounds", message, "The extra bytes are another buffer's. Make sure that no result uses them.");
}

std::byte* Core::access(GlobalRef tensor, const char* role, const Footprint& footprint, bool is_write) {
  const std::uint64_t extent = footprint.extent();
  if (extent == 0) return reinterpret_cast<std::byte*>(tensor.address);

  Allocation* allocation = parts_.memory.find(tensor.base);
  if (allocation == nullptr) allocation = parts_.memory.find(tensor.address);
  if (allocation == nullptr && tensor.base == 0) {
    fault("uninitialized-tensor", fmt::format("{} has no address", role),
          "Call SetGlobalBuffer first, with a pointer that is not null.");
  }
  if (allocation == nullptr && is_missing_workspace(tensor.address)) {
    fault("out-of-bounds",
          fmt::format("{} {} the user's workspace, but the workspace ends within the 16 MiB that the system takes",
                      role, verb_of(is_write)),
          "Allocate GetLibApiWorkSpaceSize() bytes more than the kernel uses.");
  }
  if (allocation == nullptr) {
    fault("out-of-bounds", fmt::format("{} {} memory outside every allocation on the device", role, verb_of(is_write)),
          "Check the offset, and that the pointer is to device memory which has not been freed.");
  }
  if (!allocation->holds(tensor.address, extent)) [[unlikely]] {
    const std::uint64_t offset = tensor.address - allocation->begin;
    // The scalar unit reads in order to use the value, unless it copies a struct in whole blocks.
    const std::uint64_t limit = instruction_.pipe == Pipe::kScalar && !instruction_.scalar.is_dump
                                    ? round_up(allocation->bytes, kBlockBytes) + 1
                                    : allocation->bytes + kReadSlackBytes;
    const bool is_tolerated = !is_write && offset < limit && extent < limit - offset;
    const auto message = [&] {
      return fmt::format("{} {} {} in GM", role, verb_of(is_write), allocation->describe(tensor.address, extent));
    };
    if (!is_tolerated) {
      fault("out-of-bounds", message(),
            instruction_.pipe == Pipe::kScalar
                ? "Check the index, and the size of what the host allocated and passed for it."
                : "Check the offset and length of the last tile and the last core. DataCopyPad moves a tail exactly.");
    }
    if (!repeats_warning("out-of-bounds")) {
      warn("out-of-bounds", message(), "The extra bytes are undefined. DataCopyPad reads a tail exactly.");
    }
  }
  return access(*allocation, tensor.address, footprint, is_write, role,
                is_write ? tensor.writes_bypass_l2 : tensor.reads_bypass_l2);
}

std::byte* Core::access(Allocation& allocation, std::uintptr_t address, const Footprint& footprint, bool is_write,
                        const char* role, bool bypasses_l2) {
  parts_.memory.open(allocation);

  const bool is_atomic = (instruction_.pipe == Pipe::kMte3 || instruction_.pipe == Pipe::kFixpipe) &&
                         parts_.block.atomic_mode.operation != sdk::Atomic::kNone;
  if (!is_atomic && parts_.atomics.may_touch(address, address + footprint.extent())) parts_.pause();

  Access& access = add_access(Memory::kGm, is_write, address, footprint, role);
  access.allocation = &allocation;
  access.bypasses_l2 = bypasses_l2;
  access.is_atomic = is_atomic;
  (is_write ? parts_.totals.gm_written_bytes : parts_.totals.gm_read_bytes) += footprint.bytes();
  return reinterpret_cast<std::byte*>(address);
}

void Core::issue(Operation operation, std::uint32_t flag) {
  instruction_.operation = operation;
  instruction_.flag = flag;
  if (is_checked_) {
    parts_.checker.observe(instruction_);
    parts_.clock.record(instruction_);
  }
  if (parts_.usage != nullptr) [[unlikely]] {
    parts_.usage->observe(instruction_, parts_.buffers, parts_.block.index);
  }
  ++parts_.totals.instructions;
  if (!parts_.checker.expects_scalar_store()) parts_.pause_if_due();
}

void Core::issue(const VectorWork& work) {
  instruction_.vector = work;
  parts_.totals.float_widths |= work.float_bits;
  issue(Operation::kVector);
}

void Core::issue(const CubeWork& work) {
  instruction_.cube = work;
  issue(Operation::kCube);
}

void Core::issue_work(double cycles, std::uint32_t float_bits) {
  instruction_.cycles = cycles;
  parts_.totals.float_widths |= float_bits;
  issue(Operation::kWork);
}

void Core::fault(std::string_view kind, std::string_view message, std::string_view fix) {
  parts_.report(Severity::kError, kind, with_name(instruction_, message), fix);
  parts_.fail();
}

void Core::warn(std::string_view kind, std::string_view message, std::string_view fix) {
  if (!repeats_warning(kind)) parts_.report(Severity::kWarning, kind, with_name(instruction_, message), fix);
}

void Core::error(std::string_view kind, std::string_view message, std::string_view fix) {
  if (parts_.findings.count_repeat(kind, instruction_.site, Severity::kError)) return;
  parts_.report(Severity::kError, kind, with_name(instruction_, message), fix);
}

bool Core::repeats_warning(std::string_view kind) { return parts_.findings.count_repeat(kind, instruction_.site); }

void Core::fault_count(const char* parameter, std::int64_t value, std::int64_t most) {
  fault("counter-overflow", fmt::format("{} is {}, but must be from 0 to {}", parameter, value, most),
        value < 0 ? "Look for a subtraction that goes below zero, or a product that passes 32 bits."
                  : fmt::format("Split the work into calls of at most {}, and one for the rest.", most));
}

void Core::fault_range(const char* parameter, std::int64_t value, std::int64_t low, std::int64_t high) {
  fault("parameter-range", fmt::format("{} is {}, but must be from {} to {}", parameter, value, low, high));
}

void Core::unsupported(std::string_view name) {
  parts_.unsupported = {std::string(name), instruction_.site.file, instruction_.site.line};
  parts_.fail();
}

}  // namespace cairn::emu
