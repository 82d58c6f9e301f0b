// AscendQuant, AscendDequant and AscendAntiQuant, in the steps that the vendor's reference gives.
#include <fmt/core.h>

#include <limits>

#include "cairn/ascendc/math_calls.h"
#include "emu/highlevel/scratch.h"

namespace cairn::sdk::math {
namespace {

using emu::Core;
using namespace emu::highlevel;

constexpr std::int64_t kMostInPass = 16384;
constexpr std::int64_t kMaxCount = std::numeric_limits<std::int32_t>::max();

bool is_scalar(const Factor& factor) { return factor.values.element == Element::kOther; }

/// Calls `pass(first, count)` over whole rows of `width` elements, which then start on blocks if the tensor does.
template <class Pass>
void in_passes_of_rows(Sequence& s, std::int64_t count, std::int64_t width, const Pass& pass) {
  s.in_passes(count, width, pass, std::max(width, kMostInPass));
}

/// Multiplies by, or adds, a scalar or a row of values. The last row of `x` may be short.
void apply(Sequence& s, Op op, const Span& x, const Factor& factor) {
  if (is_scalar(factor)) return s.with_scalar(op == Op::kMul ? Op::kMuls : Op::kAdds, x, x, factor.scalar);
  const std::int64_t width = factor.values.count, rows = x.count / width;
  if (rows != 0) s.each_row(op, x, x, factor.values, rows, width);
  const Span rest = x.part(rows * width, x.count % width);
  if (rest.count != 0) s.binary(op, rest, rest, factor.values);
}

/// `values` itself if it has the type, else a temporary.
Span converted(Sequence& s, const Span& values, Element type) {
  if (values.element == type || values.element == Element::kOther) return values;
  const Span result = s.temporary(type, values.count);
  s.cast(result, values);
  return result;
}

void warn_of_overlap(Core& core, const Span& dst, const Span& src) {
  if (!overlap(dst, src)) return;
  core.warn("overlap", "dst overlaps src, which the API does not allow: the chip's steps may overwrite it early",
            "Give dst a buffer of its own.");
}

/// Faults unless rows of `count` elements start on blocks.
void require_whole_blocks(Core& core, const char* what, std::int64_t count, Element element) {
  const std::int64_t block = 8 * emu::kBlockBytes / element_bits(element);
  if (count % block == 0) return;
  core.fault("misaligned",
             fmt::format("{} is {}, which is no multiple of 32 bytes of {}", what, count, element_name(element)),
             fmt::format("Pad it to a multiple of {}.", block));
}

void check_channels(Core& core, const Factor& scale, const Factor& offset, std::int64_t count) {
  const std::int64_t channels = scale.values.count;
  core.require_range("scaleCount", channels, 1, kMaxCount);
  if (!is_scalar(offset)) core.require_range("offsetCount", offset.values.count, channels, kMaxCount);
  if (count > channels) require_whole_blocks(core, "scaleCount", channels, Element::kHalf);
  if ((channels % 32 == 0 && count % channels == 0) || core.repeats_warning("parameter-range")) return;
  core.warn("parameter-range",
            fmt::format("scaleCount is {} and calCount {}, but they must be multiples of 32 and of scaleCount",
                        channels, count),
            "Pad the rows to a multiple of 32 elements, and quantise whole rows.");
}

/// The first `count` scales as float. Of a uint64_t, that is the low half.
Span float_scales(Sequence& s, const Span& scales, std::int64_t count) {
  if (scales.element != Element::kUInt64) return converted(s, scales.first(count), Element::kFloat);
  const Span result = s.temporary(Element::kFloat, count);
  constexpr std::int64_t kEvenElements = 1;
  vec::gather_mask({result.ref, operand(scales.as(Element::kFloat)), 1, true, static_cast<std::uint32_t>(2 * count),
                    kEvenElements, nullptr},
                   s.site());
  s.end_step();
  return result;
}

/// Rounds rows of `wide`, which are `width` elements apart, into rows that are padded to whole blocks.
void narrow_rows(Sequence& s, const Span& dst, const Span& wide, std::int64_t width, std::int64_t pitch) {
  if (width == pitch) return s.narrow(dst.first(wide.count), wide);
  constexpr std::int64_t kLanes = 64, kMostRepeats = 255;
  const std::int64_t rows = wide.count / width;
  for (std::int64_t row = 0; row < rows; row += kMostRepeats) {
    for (std::int64_t column = 0; column < width; column += kLanes) {
      const vec::Extent extent{vec::Extent::Form::kLength, std::min(kLanes, width - column), nullptr,
                               std::min(kMostRepeats, rows - row)};
      s.run({s.name(),
             Op::kCast,
             extent,
             operand(dst.part(row * pitch + column, 0), 1, pitch / 16),
             operand(wide.part(row * width + column, 0), 1, width / 8),
             {},
             0,
             static_cast<std::uint8_t>(Rounding::kRint)});
    }
  }
}

/// How AscendAntiQuant's values are shared: by runs of `run` elements, or else by `run` rows of `width`.
struct Sharing {
  bool by_runs = false;
  std::int64_t width = 0;
  std::int64_t run = 0;
};

Sharing sharing_of(Core& core, const AntiQuantisation& call) {
  const std::int64_t count = call.src.count;
  core.require_range("k", call.k, 1, count);
  const std::int64_t n = count / call.k;
  // Without a shape, the scales' own size tells.
  const std::int64_t groups = call.groups != 0 ? call.groups : std::max<std::int64_t>(1, call.scale.values.count / n);
  if (count % call.k != 0 || call.k % groups != 0) {
    core.fault(
        "parameter-range",
        fmt::format(
            "src has {} elements, k is {}, and the scales have {} groups along k: each must be a multiple of the next",
            count, call.k, groups),
        "Check the size of src, isTranspose and the shape of the scales.");
  }
  const Sharing sharing{call.is_transposed, call.is_transposed ? call.k : n, call.k / groups};
  require_whole_blocks(core, call.is_transposed ? "k" : "the length of a row", sharing.width, call.src.element);
  if (sharing.by_runs) require_whole_blocks(core, "the length of a group", sharing.run, Element::kHalf);
  return sharing;
}

/// Applies the factor to `x`, which holds the elements from `first` on.
void apply_shared(Sequence& s, Op op, const Span& x, std::int64_t first, const Factor& factor, const Sharing& sharing) {
  if (is_scalar(factor)) return apply(s, op, x, factor);
  if (sharing.by_runs) {
    const Span column = converted(s, factor.values.part(first / sharing.run, x.count / sharing.run), x.element);
    return s.each_column(op, x, x, column, sharing.run, sharing.run);
  }
  const std::int64_t group_size = sharing.run * sharing.width;
  const Span wide_row = x.element == Element::kFloat ? s.temporary(x.element, sharing.width) : Span();
  for (std::int64_t done = 0; done < x.count;) {
    const std::int64_t count = std::min(x.count - done, group_size - (first + done) % group_size);
    const Span row = factor.values.part((first + done) / group_size * sharing.width, sharing.width);
    if (wide_row.count != 0) s.cast(wide_row, row);
    apply(s, op, x.part(done, count), {wide_row.count != 0 ? wide_row : row});
    done += count;
  }
}

}  // namespace

void quantise(const Span& dst, const Span& src, const Factor& scale, const Factor& offset, const Scratch& scratch,
              Site site) {
  if (Core::skips(CoreKind::kVector, "AscendQuant", site)) return;
  Sequence s("AscendQuant", site);
  s.core().require_count("calCount", dst.count, kMaxCount);
  if (dst.count == 0) return;
  if (!is_scalar(scale)) check_channels(s.core(), scale, offset, dst.count);
  s.use_scratch(scratch, quantise_scratch(dst.count), {dst}, {src.first(dst.count), scale.values, offset.values});

  const std::int64_t channels = scale.values.count;
  const Factor scales{converted(s, scale.values, Element::kHalf), scale.scalar};
  const Factor offsets{converted(s, offset.values.first(channels), Element::kHalf), offset.scalar};
  const std::int64_t width = is_scalar(scale) ? 128 : channels % 32 == 0 ? channels : 2 * channels;
  in_passes_of_rows(s, dst.count, width, [&](std::int64_t first, std::int64_t count) {
    const Span x = s.temporary(Element::kHalf, count);
    src.element == Element::kHalf ? s.copy(x, src.part(first, count)) : s.cast(x, src.part(first, count));
    apply(s, Op::kMul, x, scales);
    apply(s, Op::kAdd, x, offsets);
    s.cast(dst.part(first, count), x, Rounding::kRint);
  });
}

void dequantise(const Dequantisation& call, Site site) {
  if (Core::skips(CoreKind::kVector, "AscendDequant", site)) return;
  Sequence s("AscendDequant", site);
  Core& core = s.core();
  const bool is_older = call.rows < 0;
  const auto most = static_cast<std::int64_t>(core.chip().ub_bytes);
  core.require_range(is_older ? "the size of deqScale" : "n", call.columns, 1, most);
  core.require_range("calCount", call.used, is_older ? 0 : 1, is_older ? most : call.columns);
  if (!is_older) core.require_count("m", call.rows, most);
  require_whole_blocks(core, is_older ? "the size of deqScale" : "n", call.columns, Element::kInt32);

  const std::int64_t block = 8 * emu::kBlockBytes / element_bits(call.dst.element);
  const bool folds = call.folds_single_row && call.rows == 1 && call.used % block == 0 && call.columns % call.used == 0;
  const std::int64_t count = is_older ? call.used : call.rows * call.columns;
  if (count == 0) return;
  const std::int64_t width = folds ? call.used : call.columns, used = std::min(call.used, width);
  const std::int64_t pitch = is_older ? width : (width + block - 1) / block * block;
  const Span dst = call.dst.first(count + (count - 1) / width * (pitch - width));
  warn_of_overlap(core, dst, call.src.first(count));
  const bool converts_scales = !is_scalar(call.scale) && call.scale.values.element != Element::kFloat;
  if (converts_scales || dst.element != Element::kFloat) {
    s.use_scratch(call.scratch, dequantise_scratch(used), {dst},
                  {call.src.first(count), call.scale.values.first(used)});
  }

  const Factor scales{float_scales(s, call.scale.values, used), call.scale.scalar};
  Span row = scales.values;
  if (is_scalar(scales) && used != width) s.fill(row = s.temporary(Element::kFloat, used), scales.scalar);
  in_passes_of_rows(s, count, width % block == 0 ? width : 2 * width, [&](std::int64_t first, std::int64_t length) {
    const Span place = dst.part(first / width * pitch, length), x = s.wide_place(place);
    s.cast(x, call.src.part(first, length), Rounding::kRint);
    if (used == width) {
      apply(s, Op::kMul, x, scales);
    } else {
      s.each_row(Op::kMul, x, x, row, (length + width - 1) / width, width);
    }
    narrow_rows(s, place, x, width, pitch);
  });
}

void antiquantise(const AntiQuantisation& call, Site site) {
  if (Core::skips(CoreKind::kVector, "AscendAntiQuant", site)) return;
  Sequence s("AscendAntiQuant", site);
  const Span dst = call.dst.first(call.src.count);
  if (dst.count == 0) return;
  const Sharing sharing = is_scalar(call.scale) ? Sharing{.width = 256} : sharing_of(s.core(), call);
  warn_of_overlap(s.core(), dst, call.src);
  const bool is_wide = dst.element == Element::kBFloat16;
  s.use_scratch(call.scratch, scratch_for(antiquantise_copies(is_wide), dst.count), {dst},
                {call.src, call.scale.values, call.offset.values});

  // A pass starts on a block of src, and of the values that it takes.
  const std::int64_t step = sharing.by_runs ? 16 * sharing.run : sharing.width;
  in_passes_of_rows(s, dst.count, step, [&](std::int64_t first, std::int64_t count) {
    const Span place = dst.part(first, count), halves = place.as(Element::kHalf);
    s.cast(halves, call.src.part(first, count));
    const Span x = is_wide ? s.widened(halves) : halves;
    if (call.has_offset) apply_shared(s, Op::kAdd, x, first, call.offset, sharing);
    apply_shared(s, Op::kMul, x, first, call.scale, sharing);
    s.narrow(place, x);
  });
}

}  // namespace cairn::sdk::math
