#include "emu/check/global_shadow.h"

#include <vector>

namespace cairn::emu {
namespace {

constexpr GlobalShadow::State kDefined{.is_defined = true};

}  // namespace

void GlobalShadow::define(std::uint64_t begin, std::uint64_t end) {
  if (is_all_defined()) return;
  if (end - begin == bytes_) {
    undefined_bytes_ = 0;
  } else {
    states_.update(begin, end, [&](std::uint64_t from, std::uint64_t to, const State& state) {
      if (!state.is_defined) undefined_bytes_ -= to - from;
      return kDefined;
    });
  }
  if (is_all_defined()) states_ = {};
}

void GlobalShadow::spoil(std::uint64_t begin, std::uint64_t end, const State& state) {
  if (is_all_defined()) states_.assign(0, bytes_, kDefined);
  states_.update(begin, end, [&](std::uint64_t from, std::uint64_t to, const State& old) {
    if (old.is_defined) undefined_bytes_ += to - from;
    return state;
  });
}

void GlobalShadow::explain_unwritten(std::uint64_t begin, std::uint64_t end, const State& state) {
  if (is_all_defined()) return;
  states_.update(begin, end,
                 [&](std::uint64_t, std::uint64_t, const State& old) { return old == State() ? state : old; });
}

void GlobalShadow::copy_from(const GlobalShadow& other, std::uint64_t other_begin, std::uint64_t begin,
                             std::uint64_t bytes) {
  std::vector<Piece> pieces;  // The other may be this one.
  other.for_each_undefined(other_begin, other_begin + bytes,
                           [&](std::uint64_t from, std::uint64_t to, const State& state) {
                             pieces.push_back({from - other_begin + begin, to - other_begin + begin, state});
                           });
  define(begin, begin + bytes);
  if (last_store == 0) last_store = other.last_store;
  for (const Piece& piece : pieces) spoil(piece.begin, piece.end, piece.state);
}

}  // namespace cairn::emu
