#include "tile/run/strided.h"

#include <algorithm>

namespace cairn::tile {
namespace {

template <class Lane>
struct Copy {
  const Steps& to_steps;
  const Steps& from_steps;
  const Window& window;

  void run(Lane* to, const Lane* from, std::size_t axis) const {
    const std::int64_t size = window.sizes[axis];
    const std::int64_t to_step = to_steps[axis];
    const std::int64_t from_step = from_steps[axis];
    if (axis + 1 < window.rank) {
      for (std::int64_t index = 0; index < size; ++index) run(to + index * to_step, from + index * from_step, axis + 1);
    } else if (to_step == 1 && from_step == 1) {
      std::copy_n(from, size, to);
    } else if (to_step == 1 && from_step == 0) {
      std::fill_n(to, size, *from);
    } else {
      for (std::int64_t index = 0; index < size; ++index) to[index * to_step] = from[index * from_step];
    }
  }
};

template <class Lane>
void copy_as(std::byte* to, const View& to_view, const std::byte* from, const View& from_view, const Window& window) {
  Lane* const first = reinterpret_cast<Lane*>(to) + to_view.first;
  const Lane* const source = reinterpret_cast<const Lane*>(from) + from_view.first;
  if (window.rank == 0) return void(*first = *source);
  Copy<Lane>{to_view.steps, from_view.steps, window}.run(first, source, 0);
}

}  // namespace

View row_major(const Shape& shape) {
  View view;
  std::int64_t step = 1;
  for (std::size_t axis = shape.size(); axis-- > 0; step *= shape[axis]) view.steps[axis] = step;
  return view;
}

Window window_of(const Shape& shape) {
  Window window{shape.size()};
  std::ranges::copy(shape, window.sizes.begin());
  return window;
}

void copy_strided(std::byte* to, const View& to_view, const std::byte* from, const View& from_view,
                  const Window& window, std::size_t bytes_each) {
  (bytes_each == 8 ? copy_as<std::uint64_t> : copy_as<std::uint32_t>)(to, to_view, from, from_view, window);
}

}  // namespace cairn::tile
