// Follows undefined data through a core. Using it is legal, as padding lanes do; it is reported when it reaches an
// output.
//
// What an instruction writes counts as defined unless its code says otherwise before it is issued.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/check/local_shadow.h"
#include "emu/check/trail.h"

namespace cairn::emu {

class Core;

class Definedness {
 public:
  Definedness(Core& core, CallNumbers& calls, std::uint64_t local_bytes)
      : core_(core), calls_(calls), shadow_(local_bytes) {}

  void start_block();

  // For the code of an instruction, once its operands are checked.

  /// If the local operands that it reads have undefined bytes: the origin to give whatever it computes from them.
  [[nodiscard]] std::optional<Origin> undefined_source();
  /// The origin of the last undefined value that the scalar unit read, from which a NaN that it passes on will come.
  [[nodiscard]] const std::optional<Origin>& scalar_origin() const { return scalar_origin_; }
  [[nodiscard]] Origin origin_here(Cause cause) const;
  /// The bytes will be undefined after the instruction.
  void spoil(ByteRange bytes, Origin origin) {
    if (!spoiled_.empty() && spoiled_.back().bytes.end == bytes.begin && spoiled_.back().origin == origin) {
      spoiled_.back().bytes.end = bytes.end;
    } else if (bytes.begin < bytes.end) {
      spoiled_.push_back({bytes, origin});
    }
  }
  void spoil_overlapping_loads(const Access& load, const Trail::Entry& earlier);
  /// Defines what the operands so far write; or with `is_done`, only notes that the caller has updated the shadow.
  void settle(bool is_done = false);
  [[nodiscard]] LocalShadow& shadow() { return shadow_; }

  // For the checker.

  void observe(const Instruction& instruction) {
    if (spoiled_.empty() && (instruction.accesses.empty() || changes_nothing(instruction))) return;
    observe_work(instruction);
  }
  /// Reports that the scalar unit has read undefined bytes.
  void read_as_scalar(const Origin& origin, Memory memory, ByteRange bytes);

 private:
  struct Spoiled {
    ByteRange bytes;
    Origin origin;
  };
  struct UnreadLoad {
    ByteRange bytes;
    Site site;
  };

  /// True for the usual scalar access, which is to defined bytes.
  [[nodiscard]] bool changes_nothing(const Instruction& instruction) const {
    const Access& access = instruction.accesses.front();
    return instruction.pipe == Pipe::kScalar && unread_loads_.empty() &&
           (access.memory == Memory::kGm ||
            shadow_.is_clear(access.address, access.address + access.footprint.run_bytes));
  }
  void observe_work(const Instruction& instruction);
  void follow_unread_loads(const Instruction& instruction);

  Core& core_;
  CallNumbers& calls_;
  LocalShadow shadow_;
  std::size_t settled_ = 0;  ///< Operands of the current instruction.
  std::vector<Spoiled> spoiled_;
  std::optional<Origin> scalar_origin_;
  std::vector<UnreadLoad> unread_loads_;
};

/// Whether a floating value may have come from undefined data, which the emulator fills with ones: it is such a NaN.
[[nodiscard]] bool looks_undefined(std::uint64_t bits, std::uint64_t bytes);

}  // namespace cairn::emu
