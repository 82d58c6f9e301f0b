// One emulated core, as an instruction's code sees it.
//
//   Core& core = Core::begin("Add", Pipe::kVector, site);
//   const std::byte* a = core.read(src0, "src0", {bytes});
//   std::byte* sum = core.write(dst, "dst", {bytes});
//   ...compute...
//   core.issue(VectorWork{VectorClass::kTwoSource, 4, repeats});
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "emu/cube/state.h"
#include "emu/instruction.h"
#include "emu/placement.h"
#include "emu/vector/state.h"

namespace cairn::emu {

struct CoreParts;

class Core {
 public:
  Core(CoreParts& parts, CoreKind kind) : parts_(parts), kind_(kind) {}

  /// The core that the caller runs on. Called from host code, it reports that and ends the process.
  [[nodiscard]] static Core& current();

  /// Starts an instruction on the current core. `name` is a literal. Findings from here on are placed at `site`.
  static Core& begin(const char* name, Pipe pipe, Site site);

  /// True if the current core is not of this kind, so that the call is to do nothing, as on the chip.
  /// If the kernel has no core of that kind, it warns.
  [[nodiscard]] static bool skips(CoreKind kind, const char* name, Site site);

  /// Checks an operand's alignment and bounds, adds it to the instruction, and returns its first byte.
  /// `role` names the operand in findings. An empty footprint is never a fault.
  /// At least 256 B past any operand may be loaded, so a SIMD loop needs care only when it stores.
  const std::byte* read(const LocalRef& tensor, const char* role, const Footprint& footprint,
                        std::uint32_t alignment = kBlockBytes);
  std::byte* write(const LocalRef& tensor, const char* role, const Footprint& footprint,
                   std::uint32_t alignment = kBlockBytes);
  const std::byte* read(GlobalRef tensor, const char* role, const Footprint& footprint);
  std::byte* write(GlobalRef tensor, const char* role, const Footprint& footprint);
  /// The same for GM, from a caller that has checked the bounds.
  std::byte* access(Allocation& allocation, std::uintptr_t address, const Footprint& footprint, bool is_write,
                    const char* role = "", bool bypasses_l2 = false);

  /// Makes the scalar unit wait for `pipe`, as a call does that fetches a result from it.
  void await(Pipe pipe) { instruction_.awaited_pipes |= pipe_bit(pipe); }
  void describe(const ScalarUse& use) { instruction_.scalar = use; }

  /// The whole of UB as a tensor, for operands that are bare addresses.
  [[nodiscard]] LocalRef whole_ub() const { return whole(Memory::kUb); }
  [[nodiscard]] LocalRef whole(Memory memory) const;
  /// Bytes that act as UB and that no kernel can name, for what a high-level call holds between its instructions.
  [[nodiscard]] LocalRef spare_ub() const;
  /// Where the checker's shadow and Access::address have the tensor. In UB it is the tensor's own address.
  [[nodiscard]] std::uint64_t flat_address(const LocalRef& tensor) const;

  void set_unit_flag() { instruction_.has_unit_flag = true; }
  void set_converts_layout() { instruction_.converts_layout = true; }

  /// Ends the instruction and puts it into the stream. Other cores may run meanwhile, and the caller may come back
  /// on another thread. With no argument it is the scalar unit's own work, such as setting the mask.
  void issue(Operation operation = Operation::kScalar, std::uint32_t flag = 0);
  void issue(const VectorWork& work);
  void issue(const CubeWork& work);
  /// For work that the caller has priced. `float_bits` is as in VectorWork.
  void issue_work(double cycles, std::uint32_t float_bits);

  /// Reports an error and ends the launch. The stack is not unwound. Both put "Name: " before the message.
  [[noreturn]] void fault(std::string_view kind, std::string_view message, std::string_view fix = {});
  void warn(std::string_view kind, std::string_view message, std::string_view fix = {});
  /// An error after which the launch can go on. One that repeats at this line is only counted.
  void error(std::string_view kind, std::string_view message, std::string_view fix = {});

  /// True if `kind` was reported at this line before, and then counts it. It spares a loop the making of a message.
  [[nodiscard]] bool repeats_warning(std::string_view kind);

  /// Faults, as "parameter-range", unless low <= value <= high.
  void require_range(const char* parameter, std::int64_t value, std::int64_t low, std::int64_t high) {
    if (value < low || value > high) fault_range(parameter, value, low, high);
  }

  /// Faults, as "counter-overflow", unless the chip's field holds the count.
  void require_count(const char* parameter, std::int64_t value, std::int64_t most) {
    if (value < 0 || value > most) fault_count(parameter, value, most);
  }

  /// Places the findings that follow at an earlier call.
  void blame(const char* name, Site site) {
    instruction_.name = name;
    instruction_.site = site;
  }

  /// While it lives, the core's instructions are named after a high-level call. The outermost one counts.
  class Enclosure {
   public:
    Enclosure(Core& core, const char* name) : core_(core), outer_(core.enclosing_name_) {
      if (outer_ == nullptr) core.enclosing_name_ = name;
    }
    ~Enclosure() { core_.enclosing_name_ = outer_; }
    Enclosure(const Enclosure&) = delete;
    Enclosure& operator=(const Enclosure&) = delete;

   private:
    Core& core_;
    const char* outer_;
  };
  [[nodiscard]] bool is_enclosed() const { return enclosing_name_ != nullptr; }
  /// A fault leaves the stack as it is, so each block starts with this.
  void leave_enclosures() { enclosing_name_ = nullptr; }

  /// Ends the launch as "not supported by Cairn: `name`".
  [[noreturn]] void unsupported(std::string_view name);

  [[nodiscard]] VectorState& vector_state() { return vector_state_; }
  [[nodiscard]] CubeState& cube_state() { return cube_state_; }
  [[nodiscard]] const Instruction& instruction() const { return instruction_; }
  [[nodiscard]] const Chip& chip() const;
  [[nodiscard]] CoreKind kind() const { return kind_; }
  [[nodiscard]] const Placement& placement() const;
  /// Its number in the placement.
  [[nodiscard]] std::uint32_t index() const;
  /// False while a benchmark has turned the readers of the stream off.
  [[nodiscard]] bool is_checked() const { return is_checked_; }
  void set_checked(bool is_checked) { is_checked_ = is_checked; }

  /// Everything else that a core has: buffers, flags, modes, its fiber.
  [[nodiscard]] CoreParts& parts() { return parts_; }

 private:
  std::byte* access(const LocalRef& tensor, const char* role, const Footprint& footprint, std::uint32_t alignment,
                    bool is_write);
  std::byte* access(GlobalRef tensor, const char* role, const Footprint& footprint, bool is_write);
  Access& add_access(Memory memory, bool is_write, std::uint64_t address, const Footprint& footprint, const char* role);
  void check_unusual(const LocalRef& tensor, const char* role, std::uint64_t extent, std::uint32_t alignment,
                     bool is_write);
  void check_state(const LocalRef& tensor, const char* role);
  [[noreturn]] void fault_count(const char* parameter, std::int64_t value, std::int64_t most);
  [[noreturn]] void fault_range(const char* parameter, std::int64_t value, std::int64_t low, std::int64_t high);

  CoreParts& parts_;
  CoreKind kind_;
  const char* enclosing_name_ = nullptr;
  Instruction instruction_;
  VectorState vector_state_;
  CubeState cube_state_;
  bool is_checked_ = true;
};

}  // namespace cairn::emu
