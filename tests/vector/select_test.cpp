// Compare and Select.
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr std::size_t kBitsAddress = 3 * kOperandBytes, kSpareAddress = 4 * kOperandBytes;

bool holds(CMPMODE mode, Real a, Real b) {
  const bool results[] = {a<b, a> b, a == b, a <= b, a >= b, a != b};
  return !std::isnan(a) && !std::isnan(b) && results[static_cast<int>(mode)];
}

template <class T>
void check_compare(CMPMODE mode) {
  for_each_shape(kLanes<T>, 1, [&](const Shape& shape, std::mt19937_64& random) {
    Operands in(shape, kElement<T>, kElement<T>, random);
    const std::size_t lanes = shape.lanes, count = shape.repeats * lanes;
    for (std::size_t lane = 0; lane < lanes; lane += 3) in.image.set(in.b, in.image.bits(in.a, lane), lane);
    in.scalar = in.image.bits(in.a, 1);
    Image expected = in.image;
    for (std::size_t i = 0; i < count; ++i) {  // The mask has no effect.
      const Real a = in.image.value(in.a, i % lanes, i / lanes);
      expected.set_flag(0, i, holds(mode, a, in.image.value(in.b, i % lanes, i / lanes)));
      for (const std::size_t address : {256, 512})
        expected.set_flag(address, i, holds(mode, a, decode(in.a.type, in.scalar)));
    }
    expect_result(
        in.image,
        [&] {
          const auto a = at<T>(in.a.address), b = at<T>(in.b.address);
          const T scalar = from_bits<T>(in.scalar);
          if (shape.form == Shape::kCount) {
            Compare(at<std::uint8_t>(0), a, b, mode, count);
            Compares(at<std::uint8_t>(256), a, scalar, mode, count);
            CompareScalar(at<std::uint8_t>(512), a, scalar, mode, count);
          } else {
            Compare(at<std::uint8_t>(0), a, b, mode, shape.bits, shape.repeats, in.binary());
            Compares(at<std::uint8_t>(256), a, scalar, mode, shape.length, shape.repeats, in.unary());
            CompareScalar(at<std::uint8_t>(512), a, scalar, mode, shape.bits, shape.repeats, in.unary());
          }
        },
        expected);
  });
}

TEST(Compare, EveryModeAndType) {
  for (int mode = 0; mode < 6; ++mode) {
    check_compare<half>(static_cast<CMPMODE>(mode));
    check_compare<float>(static_cast<CMPMODE>(mode));
  }
  check_compare<std::int32_t>(CMPMODE::EQ);
}

TEST(Compare, CountFormLeavesOutAPartRepeat) {
  for (const std::size_t repeats : {0, 255, 256, 257}) {
    Image expected;
    for (std::size_t i = 0; i < repeats * 64; ++i) expected.set_flag(0, i, true);
    const auto kernel = [&] {
      Compare(at<std::uint8_t>(0), at<float>(4096), at<float>(4096), CMPMODE::EQ, repeats * 64 + 40);
    };
    EXPECT_TRUE(Image().after(kernel, "compare-count").equals(expected));
  }
}

template <class T>
void check_register() {
  for_each_shape(kLanes<T>, 2, [&](const Shape& shape, std::mt19937_64& random) {
    if (shape.form == Shape::kCount) return;
    const Operands in(shape, kElement<T>, kElement<T>, random);
    Image expected = in.image;
    for (std::size_t lane = 0; lane < 128; ++lane) {
      expected.set_flag(
          16, lane,
          lane < shape.lanes && shape.has(0, lane) && in.image.value(in.a, lane) < in.image.value(in.b, lane));
    }
    expect_result(
        in.image,
        [&] {
          shape.call([&](auto mask, int, auto sets) {
            Compare<T, sets.value>(at<T>(in.a.address), at<T>(in.b.address), CMPMODE::LT, mask, in.binary());
          });
          GetCmpMask(at<std::uint8_t>(16));
        },
        expected);
  });
}

TEST(Compare, IntoTheRegister) {
  check_register<half>();
  check_register<float>();
}

/// The forms that take no mask, with the compare register loaded as the mode needs.
template <class T>
void select_by_register(const Operands& in, SELMODE mode, int repeats) {
  const auto dst = at<T>(in.dst.address), a = at<T>(in.a.address), b = at<T>(in.b.address);
  const auto bits = at<std::uint8_t>(kBitsAddress);
  SetCmpMask(mode == SELMODE::VSEL_CMPMASK_SPR ? bits : at<std::uint8_t>(kSpareAddress));
  if (mode == SELMODE::VSEL_CMPMASK_SPR) Select<T, SELMODE::VSEL_CMPMASK_SPR>(dst, a, b, repeats, in.binary());
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) Select(dst, bits, a, repeats, in.binary());
  if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE)
    Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, a, b, repeats, in.binary());
}

template <class T>
void check_select(SELMODE mode) {
  const bool scalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  for_each_shape(kLanes<T>, 3, [&](const Shape& shape, std::mt19937_64& random) {
    Operands in(shape, kElement<T>, kElement<T>, random);
    for (int i = 0; i < 16; ++i) in.image.set({kBitsAddress, Element::kInt64}, random(), i);
    in.image.set({kSpareAddress, Element::kUInt32}, scalar ? in.scalar : kBitsAddress, 0);
    Image expected = in.image;
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
      const bool first =
          in.image.flag(kBitsAddress, (mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : repeat * shape.lanes) + lane);
      const std::uint64_t second = scalar ? in.scalar : in.image.bits(in.b, lane, repeat);
      expected.set(in.dst, first ? in.image.bits(in.a, lane, repeat) : second, lane, repeat);
    });
    const auto run = [&](const auto& second) {
      const auto dst = at<T>(in.dst.address), a = at<T>(in.a.address);
      const auto bits = at<std::uint16_t>(kBitsAddress);
      if (shape.form == Shape::kCount) return Select(dst, bits, a, second, mode, shape.count);
      shape.call([&](auto mask, int repeats, bool sets) {
        sets ? Select(dst, bits, a, second, mode, mask, repeats, in.binary())
             : select_by_register<T>(in, mode, repeats);
      });
    };
    expect_result(in.image, [&] { scalar ? run(from_bits<T>(in.scalar)) : run(at<T>(in.b.address)); }, expected);
  });
}

TEST(Select, EveryModeAndType) {
  for (int mode = 0; mode < 3; ++mode) {
    check_select<half>(static_cast<SELMODE>(mode));
    check_select<float>(static_cast<SELMODE>(mode));
  }
}

}  // namespace
}  // namespace cairn::testing
