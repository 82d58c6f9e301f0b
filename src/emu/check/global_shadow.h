// Which bytes of an allocation in GM are undefined. It lasts as long as the allocation, and changes only between
// epochs.
#pragma once

#include <cstdint>

#include "emu/check/calls.h"
#include "emu/check/range_map.h"

namespace cairn::emu {

/// Ranges are [begin, end), in bytes from the start of the allocation.
class GlobalShadow {
 public:
  struct State {
    bool is_defined = false;
    Origin origin;
    CallId store = 0;  ///< What put the undefined data here.
    std::uint16_t block = 0;
    bool is_padding = false;  ///< It only fills up a block that begins with a result, as DataCopy makes a kernel do.
    bool operator==(const State&) const = default;
  };

  struct Piece {
    std::uint64_t begin;
    std::uint64_t end;
    State state;
  };

  GlobalShadow(std::uint64_t bytes, bool is_defined) : bytes_(bytes), undefined_bytes_(is_defined ? 0 : bytes) {}

  [[nodiscard]] bool is_all_defined() const { return undefined_bytes_ == 0; }

  /// Whether the host has written some of it, and no kernel any.
  [[nodiscard]] bool is_input() const { return last_store == 0 && undefined_bytes_ < bytes_; }

  void define(std::uint64_t begin, std::uint64_t end);
  void spoil(std::uint64_t begin, std::uint64_t end, const State& state);
  /// Gives a new state to the bytes of the range that were never written.
  void explain_unwritten(std::uint64_t begin, std::uint64_t end, const State& state);
  void copy_from(const GlobalShadow& other, std::uint64_t other_begin, std::uint64_t begin, std::uint64_t bytes);

  /// Calls `visit(begin, end, state)`.
  template <class Visit>
  void for_each_undefined(std::uint64_t begin, std::uint64_t end, const Visit& visit) const {
    if (is_all_defined()) return;
    states_.visit(begin, end, [&](std::uint64_t from, std::uint64_t to, const State& state) {
      if (!state.is_defined) visit(from, to, state);
    });
  }

  /// The latest store of a kernel's to this allocation, or 0.
  CallId last_store = 0;

 private:
  std::uint64_t bytes_;
  std::uint64_t undefined_bytes_;
  RangeMap<State> states_;  ///< Empty, and void, while all is defined.
};

}  // namespace cairn::emu
