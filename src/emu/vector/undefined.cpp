#include "emu/vector/undefined.h"

#include <algorithm>
#include <cstring>

#include "emu/core_parts.h"

namespace cairn::emu::vec {
namespace {

// In these loops, `mode` has a bit for each of the first two sources that counts, and a third for the destination.
constexpr std::uint8_t kFirst = 1;
constexpr std::uint8_t kSecond = 2;
constexpr std::uint8_t kOldResult = 4;

template <class Word>
Word lane_at(const std::byte* lanes, std::size_t index) {
  Word word;
  std::memcpy(&word, lanes + index * sizeof(Word), sizeof(Word));
  return word;
}

/// The real bytes that a source's shadow stands for.
const std::byte* values_of(const Lanes& lanes, std::size_t source) {
  return reinterpret_cast<const std::byte*>(reinterpret_cast<std::uintptr_t>(lanes.src[source]) +
                                            lanes.shadow_to_values);
}

bool bit_at(const std::byte* bits, std::size_t index) {
  return (lane_at<std::uint8_t>(bits, index / 8) >> index % 8 & 1) != 0;
}

/// Goes through the lanes a chunk at a time, so that the compiler may use SIMD although operands can coincide.
template <class Word, class Make>
void make_lanes(const Lanes& lanes, const Make& make) {
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    Word made[kChunkLanes];
    for (std::size_t i = 0; i < kChunkLanes; ++i) made[i] = static_cast<Word>(make(first + i));
    std::memcpy(lanes.dst + first * sizeof(Word), made, sizeof made);
  }
}

/// A result is undefined if any bit of its sources is, or of the scalar.
template <class To, class From>
void mix(const Lanes& lanes) {
  if ((lanes.mode & kFirst) == 0)
    return make_lanes<To>(lanes, [&](std::size_t) { return lanes.scalar != 0 ? ~0LL : 0; });
  const std::byte* const first = lanes.src[0];
  const std::byte* const second = lanes.src[(lanes.mode & kSecond) != 0 ? 1 : 0];
  const auto scalar = static_cast<From>(lanes.scalar);
  const To kept = (lanes.mode & kOldResult) != 0 ? static_cast<To>(~0LL) : 0;
  make_lanes<To>(lanes, [&, dst = lanes.dst](std::size_t i) {
    const bool is_undefined = (lane_at<From>(first, i) | lane_at<From>(second, i) | scalar) != 0;
    return (is_undefined ? static_cast<To>(~0LL) : To{0}) | (lane_at<To>(dst, i) & kept);
  });
}

template <class From>
void mix_to_bits(const Lanes& lanes) {
  const std::byte* const second = lanes.src[(lanes.mode & kSecond) != 0 ? 1 : 0];
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < kChunkLanes; ++i) {
      bits |=
          std::uint32_t{(lane_at<From>(lanes.src[0], first + i) | lane_at<From>(second, first + i) | lanes.scalar) != 0}
          << i;
    }
    std::memcpy(lanes.dst + first / 8, &bits, sizeof bits);
  }
}

void mix_to_nibbles(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; i += 2) {
    lanes.dst[i / 2] = std::byte((lane_at<std::uint16_t>(lanes.src[0], i) != 0 ? 0x0F : 0) |
                                 (lane_at<std::uint16_t>(lanes.src[0], i + 1) != 0 ? 0xF0 : 0));
  }
}

void mix_from_nibbles(const Lanes& lanes) {
  make_lanes<std::uint16_t>(lanes, [&](std::size_t i) {
    return (lane_at<std::uint8_t>(lanes.src[0], i / 2) >> i % 2 * 4 & 15) != 0 ? ~0 : 0;
  });
}

template <class Word>
void copy_bits(const Lanes& lanes) {
  make_lanes<Word>(lanes, [&](std::size_t i) { return lane_at<Word>(lanes.src[0], i); });
}

/// A defined 0 decides an And, a defined 1 an Or, and a defined zero an integer product.
template <class Word, Op kOp>
void mix_unless_decided(const Lanes& lanes) {
  make_lanes<Word>(lanes, [&](std::size_t i) {
    const auto open = [&](std::size_t source) -> Word {
      const Word value = lane_at<Word>(values_of(lanes, source), i);
      const Word bits = lane_at<Word>(lanes.src[source], i) | (kOp == Op::kOr ? ~value : value);
      return kOp == Op::kMul && bits != 0 ? static_cast<Word>(~0U) : bits;
    };
    return (lane_at<Word>(lanes.src[0], i) | lane_at<Word>(lanes.src[1], i)) & open(0) & open(1);
  });
}

template <class Word, bool kHasOwnBits>
void choose(const Lanes& lanes) {
  const std::byte* const choices = kHasOwnBits ? values_of(lanes, 2) : lanes.src[2];
  make_lanes<Word>(lanes, [&](std::size_t i) -> Word {
    if (kHasOwnBits && bit_at(lanes.src[2], i)) return static_cast<Word>(~0U);
    if (bit_at(choices, i)) return lane_at<Word>(lanes.src[0], i);
    return (lanes.mode & kSecond) != 0 ? lane_at<Word>(lanes.src[1], i) : lanes.scalar;
  });
}

template <class From>
Loop mixing_loop(std::size_t to_bits) {
  switch (to_bits) {
    case 1:
      return mix_to_bits<From>;
    case 4:
      return mix_to_nibbles;
    case 8:
      return mix<std::uint8_t, From>;
    case 16:
      return mix<std::uint16_t, From>;
    case 32:
      return mix<std::uint32_t, From>;
    default:
      return mix<std::uint64_t, From>;
  }
}

bool is_integer(Element element) { return element < Element::kHalf; }

template <class Word>
Loop word_loop(const Call& call, const Plan& plan) {
  const Op op = call.op;
  if (op == Op::kSelect || op == Op::kSelectScalar)
    return plan.register_bits != nullptr ? choose<Word, false> : choose<Word, true>;
  if (op == Op::kCopy || op == Op::kNot) return copy_bits<Word>;
  if (op == Op::kAnd) return mix_unless_decided<Word, Op::kAnd>;
  if (op == Op::kOr) return mix_unless_decided<Word, Op::kOr>;
  if (op == Op::kMul && is_integer(call.dst.element)) return mix_unless_decided<Word, Op::kMul>;
  return mixing_loop<Word>(plan.dst.lane_bits);
}

Loop shadow_loop(const Call& call, const Plan& plan) {
  switch (plan.src[0].lane_bits != 0 ? plan.src[0].lane_bits : plan.dst.lane_bits) {
    case 4:
      return mix_from_nibbles;
    case 8:
      return mixing_loop<std::uint8_t>(plan.dst.lane_bits);
    case 16:
      return word_loop<std::uint16_t>(call, plan);
    case 32:
      return word_loop<std::uint32_t>(call, plan);
    default:
      return mixing_loop<std::uint64_t>(plan.dst.lane_bits);
  }
}

/// Ways to clear integers, whatever they held.
bool gives_zero(const Call& call, const Plan& plan) {
  if (!is_integer(call.dst.element)) return false;
  return (call.op == Op::kMuls && call.scalar == 0) || (call.op == Op::kSub && plan.src[0] == plan.src[1]);
}

bool takes_scalar(Op op) {
  return (op >= Op::kAdds && op <= Op::kAxpy) || op == Op::kDuplicate || op == Op::kCompareScalar ||
         op == Op::kSelectScalar;
}

/// If the operands lie in a row and only their last repeats are undefined, as with padding, this leaves just those in
/// the plan, and returns how many repeats come before.
std::size_t skip_defined_repeats(Plan& plan, const LocalShadow& shadow, bool reads_dst) {
  Sweep& sweep = plan.sweep;
  if (plan.overlaps || !sweep.is_unbroken() || !plan.dst.is_dense(sweep) || plan.dst.lane_bits < 8) return 0;
  std::size_t skipped = sweep.repeats - 1;
  const auto look_at = [&](const Layout& source) {
    if (source.lane_bits == 0) return;
    if (!source.is_dense(sweep)) skipped = 0;
    const std::size_t repeat_bytes = source.bytes_of(sweep.lanes);
    if (skipped == 0 || shadow.is_clear(source.begin, source.begin + skipped * repeat_bytes)) return;
    shadow.suspect_blocks().for_each(source.begin, source.begin + skipped * repeat_bytes, [&](std::size_t block) {
      if (block < source.begin + skipped * repeat_bytes)
        skipped = (std::max(block, source.begin) - source.begin) / repeat_bytes;
    });
  };
  for (const Layout& source : plan.src) look_at(source);
  if (reads_dst) look_at(plan.dst);
  sweep.repeats -= skipped;
  for (Layout& source : plan.src) source.begin += skipped * source.bytes_of(sweep.lanes);
  plan.dst.begin += skipped * plan.dst.bytes_of(sweep.lanes);
  return skipped;
}

}  // namespace

void follow_undefined(Core& core, const Call& call, const Plan& plan, const std::byte* ub) {
  Definedness& definedness = core.parts().checker.definedness;
  LocalShadow& shadow = definedness.shadow();
  const Element scalar_type = plan.src[0].lane_bits != 0 ? call.src0.element : call.dst.element;
  const bool has_undefined_scalar = definedness.scalar_origin() && takes_scalar(call.op) && !is_integer(scalar_type) &&
                                    looks_undefined(plan.scalar, element_bits(scalar_type) / 8);
  std::optional<Origin> origin = has_undefined_scalar ? definedness.scalar_origin() : definedness.undefined_source();
  if (origin && gives_zero(call, plan)) return definedness.settle();
  // The operand's bytes take in the gaps of a bitwise mask, which stay as they were.
  const bool has_gaps = !is_prefix(plan.sweep.mask) || !is_prefix(plan.sweep.last_mask);
  if (!origin && has_gaps) origin = shadow.gravest_origin(plan.dst.begin, plan.dst.end(plan.sweep));
  if (!origin) return definedness.settle();

  std::size_t end = plan.dst.end(plan.sweep);
  for (const Layout& source : plan.src) end = std::max(end, source.lane_bits != 0 ? source.end(plan.sweep) : 0);
  std::byte* const bits = shadow.bits(end);
  Plan on_shadow = plan;
  on_shadow.loop = shadow_loop(call, plan);
  on_shadow.scalar = has_undefined_scalar ? ~0U : 0;
  on_shadow.mode = (plan.src[0].lane_bits != 0 ? kFirst : 0) | (plan.src[1].lane_bits != 0 ? kSecond : 0) |
                   (reads_destination(call.op) ? kOldResult : 0);
  on_shadow.shadow_to_values = reinterpret_cast<std::uintptr_t>(ub) - reinterpret_cast<std::uintptr_t>(bits);
  const bool skips = !has_undefined_scalar && skip_defined_repeats(on_shadow, shadow, reads_destination(call.op)) > 0;
  execute(on_shadow, bits);
  if (skips) {
    shadow.define(plan.dst.begin, on_shadow.dst.begin);
    shadow.refresh(on_shadow.dst.begin, plan.dst.end(plan.sweep), *origin);
    return definedness.settle(true);
  }

  const auto& accesses = core.instruction().accesses;
  for (auto access = accesses.rbegin(); access != accesses.rend() && access->is_write; ++access) {
    for_each_run(access->address, access->footprint,
                 [&](std::uint64_t from, std::uint64_t to) { shadow.refresh(from, to, *origin); });
  }
  definedness.settle(true);
}

UndefinedFlow::UndefinedFlow(Core& core) : core_(core), definedness_(core.parts().checker.definedness) {
  if (core.is_checked()) origin_ = definedness_.undefined_source();
}

bool UndefinedFlow::is_undefined(std::size_t address, std::size_t bytes) const {
  return definedness_.shadow().has_undefined(address, address + bytes);
}

LaneSet UndefinedFlow::undefined_lanes(const Layout& layout, std::size_t repeat, LaneSet mask) const {
  const std::size_t lane_bytes = layout.lane_bits / 8, block_lanes = kBlockBytes / lane_bytes;
  LaneSet found = 0;
  for (std::size_t block = 0; block * block_lanes < lane_end(mask); ++block) {
    const std::size_t at = layout.block_at(repeat, block);
    if (definedness_.shadow().is_clear(at, at + 1)) continue;
    const std::byte* const bits = definedness_.shadow().bits(at + kBlockBytes) + at;
    std::uint32_t lanes = 0;
    for (std::size_t lane = 0; lane < block_lanes; ++lane) {
      lanes |=
          ((lane_bytes == 2 ? lane_at<std::uint16_t>(bits, lane) : lane_at<std::uint32_t>(bits, lane)) != 0 ? 1U : 0)
          << lane;
    }
    found |= LaneSet{lanes} << block * block_lanes;
  }
  return found & mask;
}

void UndefinedFlow::spoil(std::size_t address, std::size_t bytes) const {
  if (origin_) definedness_.spoil({address, address + bytes}, *origin_);
}

std::byte* UndefinedFlow::shadow_of_operands() const {
  std::uint64_t end = 0;
  for (const Access& access : core_.instruction().accesses)
    end = std::max(end, access.address + access.footprint.extent());
  return definedness_.shadow().bits(end);
}

void UndefinedFlow::settle_shadow() const {
  for (const Access& access : core_.instruction().accesses) {
    if (!access.is_write || !origin_) continue;
    for_each_run(access.address, access.footprint,
                 [&](std::uint64_t from, std::uint64_t to) { definedness_.shadow().refresh(from, to, *origin_); });
  }
  definedness_.settle(true);
}

void overwrite_scratch(Core& core, const LocalRef& scratch, std::size_t bytes) {
  std::memset(core.write(scratch, "sharedTmpBuffer", {bytes}), kPoison, bytes);
  if (!core.is_checked()) return;
  Definedness& definedness = core.parts().checker.definedness;
  const std::uint64_t begin = core.flat_address(scratch);
  definedness.spoil({begin, begin + bytes}, definedness.origin_here(Cause::kScratch));
}

}  // namespace cairn::emu::vec
