#include "emu/check/strided_shadow.h"

#include <vector>

#include "base/rounding.h"

namespace cairn::emu {
namespace {

using Axes = std::span<const CopyAxis>;

/// Runs of `length` elements that lie side by side, one for each place on `axes`.
struct Runs {
  Axes axes;
  std::int64_t length = 1;

  Runs(Axes all, bool is_first_dense)
      : axes(all.subspan(is_first_dense ? 1 : 0)), length(is_first_dense ? all.front().size : 1) {}

  [[nodiscard]] bool are_too_many() const {
    std::int64_t count = 1;
    for (const CopyAxis& axis : axes) count *= axis.size;
    return count > kMostFollowedRuns;
  }
};

/// Calls `visit(to, from)` with the bytes of each place, counted on from those given.
void for_each_place(Axes axes, std::int64_t to, std::int64_t from, const auto& visit) {
  if (axes.empty()) return visit(to, from);
  const CopyAxis& outer = axes.back();
  for (std::int64_t i = 0; i < outer.size; ++i) {
    for_each_place(axes.first(axes.size() - 1), to + i * outer.to_stride, from + i * outer.from_stride, visit);
  }
}

/// The bytes of the target whose sources are undefined.
std::vector<GlobalShadow::Piece> spoiled_pieces(const ShadowedTensor& to, const ShadowedTensor& from, Axes axes) {
  const Runs runs(axes, axes.front().to_stride == to.element_bytes && axes.front().from_stride == from.element_bytes);
  if (from.shadow == nullptr || from.shadow->is_all_defined() || runs.are_too_many()) return {};
  const auto to_bytes = static_cast<std::uint64_t>(to.element_bytes);
  const auto from_bytes = static_cast<std::uint64_t>(from.element_bytes);
  std::vector<GlobalShadow::Piece> pieces;
  for_each_place(runs.axes, to.first_byte, from.first_byte, [&](std::uint64_t target, std::uint64_t source) {
    const auto spoil = [&](std::uint64_t begin, std::uint64_t end, const GlobalShadow::State& state) {
      const GlobalShadow::Piece piece{target + (begin - source) / from_bytes * to_bytes,
                                      target + ceil_div(end - source, from_bytes) * to_bytes, state};
      if (!pieces.empty() && pieces.back().end == piece.begin && pieces.back().state == state) {
        pieces.back().end = piece.end;
      } else {
        pieces.push_back(piece);
      }
    };
    from.shadow->for_each_undefined(source, source + runs.length * from_bytes, spoil);
  });
  return pieces;
}

void define_elements(const ShadowedTensor& to, Axes axes) {
  if (to.shadow->is_all_defined()) return;
  const Runs runs(axes, axes.front().to_stride == to.element_bytes);
  if (runs.are_too_many()) {
    std::int64_t begin = to.first_byte;
    std::int64_t end = begin + to.element_bytes;
    for (const CopyAxis& axis : axes) (axis.to_stride < 0 ? begin : end) += (axis.size - 1) * axis.to_stride;
    return to.shadow->define(begin, end);
  }
  for_each_place(runs.axes, to.first_byte, 0, [&](std::int64_t begin, std::int64_t) {
    to.shadow->define(begin, begin + runs.length * to.element_bytes);
  });
}

/// Without the source's strides, axes that were apart only for them are one.
std::vector<CopyAxis> axes_of_target(Axes axes) {
  std::vector<CopyAxis> joined;
  for (const CopyAxis& axis : axes) {
    if (!joined.empty() && axis.to_stride == joined.back().to_stride * joined.back().size) {
      joined.back().size *= axis.size;
    } else {
      joined.push_back({axis.size, axis.to_stride, 0});
    }
  }
  return joined;
}

}  // namespace

void follow_strided_copy(const ShadowedTensor& to, const ShadowedTensor& from, std::span<const CopyAxis> axes) {
  const std::vector<GlobalShadow::Piece> pieces = spoiled_pieces(to, from, axes);  // Both may be in one allocation.
  define_elements(to, axes_of_target(axes));
  if (pieces.empty()) return;
  if (to.shadow->last_store == 0) to.shadow->last_store = from.shadow->last_store;
  for (const GlobalShadow::Piece& piece : pieces) to.shadow->spoil(piece.begin, piece.end, piece.state);
}

}  // namespace cairn::emu
