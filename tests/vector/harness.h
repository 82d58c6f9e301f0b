// Runs vector instructions on an image of UB, so that a test can say what every byte must be afterwards.
#pragma once

#include <hwy/targets.h>

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "cairn/ascendc/vector.h"
#include "cairn/plain_code.h"
#include "support/device.h"
#include "vector/reference.h"

namespace cairn::testing {

inline constexpr std::size_t kImageBytes = 184 * 1024;

/// A tensor from `address` to the end of the image, or of `bytes`.
template <class T>
AscendC::LocalTensor<T> at(std::size_t address, std::size_t bytes = 0) {
  const auto size = static_cast<std::uint32_t>(bytes != 0 ? bytes : kImageBytes - address);
  return AscendC::LocalTensor<std::uint8_t>(AscendC::TPosition::VECCALC, address, size).ReinterpretCast<T>();
}

template <class T>
T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// An operand's address and strides, as a kernel gives them.
struct Place {
  std::size_t address = 0;
  Element type = Element::kFloat;
  std::uint8_t block_stride = 1;
  std::uint8_t repeat_stride = 8;

  [[nodiscard]] std::size_t bit_of(std::size_t repeat, std::size_t lane) const {
    const std::size_t bit = lane * element_bits(type);
    return 8 * address + 256 * (repeat * repeat_stride + bit / 256 * block_stride) + bit % 256;
  }
};

class Image {
 public:
  Image() : bytes_(kImageBytes, 0xA5) {}

  /// With no repeats, `lane` is the index of an element in a row.
  [[nodiscard]] std::uint64_t bits(const Place& place, std::size_t lane, std::size_t repeat = 0) const {
    const std::size_t bit = place.bit_of(repeat, lane);
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_[bit / 8], (element_bits(place.type) + 7) / 8);
    return word >> bit % 8 & all_ones(place.type);
  }
  [[nodiscard]] Real value(const Place& place, std::size_t lane, std::size_t repeat = 0) const {
    return decode(place.type, bits(place, lane, repeat));
  }
  void set(const Place& place, std::uint64_t bits, std::size_t lane, std::size_t repeat = 0) {
    const std::size_t bit = place.bit_of(repeat, lane);
    if (place.type == Element::kInt4) bits = (bytes_[bit / 8] & ~(15U << bit % 8)) | bits << bit % 8;
    std::memcpy(&bytes_[bit / 8], &bits, (element_bits(place.type) + 7) / 8);
  }

  [[nodiscard]] bool flag(std::size_t address, std::size_t index) const {
    return (bytes_[address + index / 8] >> index % 8 & 1) != 0;
  }
  void set_flag(std::size_t address, std::size_t index, bool on) {
    bytes_[address + index / 8] = (bytes_[address + index / 8] & ~(1U << index % 8)) | (on ? 1U << index % 8 : 0);
  }

  /// Fills `bytes` from the place's address with random values of its type. They repeat after a prime number.
  void randomise(const Place& place, std::size_t bytes, std::mt19937_64& random) {
    const std::size_t period = std::min<std::size_t>(bytes, 509 * element_bits(place.type) / 4);
    for (std::size_t i = 0; i < 8 * period / element_bits(place.type); ++i) {
      set({place.address, place.type}, random_bits(place.type, random), i);
    }
    for (std::size_t done = period; done < bytes; done += period) {
      std::memcpy(&bytes_[place.address + done], &bytes_[place.address], std::min(period, bytes - done));
    }
  }

  /// For a kernel. It tells the checker of the copy, as the compiler driver would.
  void put_into_ub() const {
    static constexpr CairnPointerAccess kStore{__FILE__, __LINE__, 1};
    void* const ub = reinterpret_cast<void*>(at<std::uint8_t>(0).GetPhyAddr());
    cairnPointerAccess(&kStore, ub, kImageBytes);
    std::memcpy(ub, bytes_.data(), kImageBytes);
    sdk::pipe_barrier(sdk::Pipe::kAll, sdk::Site());
  }

  /// The image after `kernel` has run on it. The only findings allowed are warnings of `allowed_warning`.
  [[nodiscard]] Image after(const std::function<void()>& kernel,
                            const std::string& allowed_warning = "coarse-result") const {
    Image result;
    const Outcome outcome = launch([&] {
      put_into_ub();
      kernel();
      std::memcpy(result.bytes_.data(), reinterpret_cast<void*>(at<std::uint8_t>(0).GetPhyAddr()), kImageBytes);
    });
    EXPECT_TRUE(outcome.launch.completed) << outcome;
    for (const emu::Finding& finding : outcome.findings) EXPECT_EQ(finding.kind, allowed_warning) << outcome;
    return result;
  }

  [[nodiscard]] ::testing::AssertionResult equals(const Image& expected) const {
    if (bytes_ == expected.bytes_) return ::testing::AssertionSuccess();
    const std::size_t word = (std::ranges::mismatch(bytes_, expected.bytes_).in1 - bytes_.begin()) / 4;
    const Place words{0, Element::kUInt32};
    return ::testing::AssertionFailure() << "at byte " << 4 * word << ": " << std::hex << bits(words, word)
                                         << " instead of " << expected.bits(words, word);
  }

 private:
  std::vector<std::uint8_t> bytes_;
};

inline Outcome launch_on_zeros(const std::function<void()>& kernel) {
  return launch([&] {
    AscendC::Duplicate(at<float>(0), 0.0F, kImageBytes / 4);
    kernel();
  });
}

// The faulty call must be written on the macro's first line.
#define EXPECT_ERROR(kind, text, ...) \
  EXPECT_THAT(launch_on_zeros([&] { __VA_ARGS__; }), has_error(kind, __LINE__, text))
#define EXPECT_WARNING(kind, text, ...) \
  EXPECT_THAT(launch_on_zeros([&] { __VA_ARGS__; }), has_warning(kind, __LINE__, text))
#define EXPECT_CLEAN(...) EXPECT_THAT(launch_on_zeros([&] { __VA_ARGS__; }), is_clean())

/// Calls `test` once for each SIMD target that is built and that this machine has.
inline void on_each_target(const std::function<void()>& test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

inline void expect_result(const Image& before, const std::function<void()>& kernel, const Image& expected,
                          const std::string& allowed_warning = "coarse-result") {
  on_each_target([&] { EXPECT_TRUE(before.after(kernel, allowed_warning).equals(expected)); });
}

/// A random choice of lanes, in one of the ways that a kernel can ask for them.
struct Shape {
  enum Form { kCount, kLength, kBits, kOwnMask, kOwnCounter };
  static constexpr Form kForms[] = {kCount, kLength, kBits, kOwnMask, kOwnCounter};

  /// `pairs` keeps lanes 2N and 2N + 1 together.
  Shape(Form form, std::size_t lanes, std::mt19937_64& random, bool pairs = false)
      : form(form), lanes(lanes), repeats(1 + random() % 5), length(random() % 3 == 0 ? lanes : 1 + random() % lanes) {
    if (pairs) length += length % 2;
    count = (repeats - 1) * lanes + length;
    for (std::uint64_t& word : bits) {
      word = random() | 1;
      if (random() % 3 == 0) word &= 0xFFFF0000FF00FF0F;
      if (pairs) word = (word & 0x5555555555555555) * 3;
    }
    if (lanes < 128) bits[1] = 0;
    if (lanes < 64) bits[0] &= 0xFFFFFFFF;
  }

  [[nodiscard]] bool has(std::size_t repeat, std::size_t lane) const {
    if (form == kCount || form == kOwnCounter) return repeat * lanes + lane < count;
    return form == kLength ? lane < length : (bits[lane / 64] >> lane % 64 & 1) != 0;
  }

  void for_each_lane(const std::function<void(std::size_t repeat, std::size_t lane)>& visit) const {
    for (std::size_t i = 0; i < repeats * lanes; ++i) {
      if (has(i / lanes, i % lanes)) visit(i / lanes, i % lanes);
    }
  }

  /// Random strides that take under 16 KiB, or those of a count form. A destination never covers itself.
  Place place(std::size_t address, Element type, bool is_dst, std::mt19937_64& random) const {
    const auto blocks = static_cast<std::uint8_t>(lanes * element_bits(type) / 256);
    if (form == kCount || random() % 4 == 0) return {address, type, 1, blocks};
    const std::uint8_t block_stride = is_dst ? 1 + random() % 3 : random() % 4;
    return {address, type, block_stride,
            static_cast<std::uint8_t>((is_dst ? blocks * block_stride : 0) + random() % 20)};
  }

  /// Calls `masked(mask, repeats, isSetMask)` as the form asks, which must not be kCount.
  template <class Masked>
  void call(const Masked& masked) const {
    using namespace AscendC;
    if (form == kLength) return masked(length, repeats, std::true_type());
    if (form == kBits) return masked(bits, repeats, std::true_type());
    if (form == kOwnMask) {
      SetVectorMask<half>(bits[1], bits[0]);
    } else {
      SetMaskCount();
      SetVectorMask<half, MaskMode::COUNTER>(count);
    }
    masked(MASK_PLACEHOLDER, form == kOwnMask ? repeats : 1, std::false_type());
    SetMaskNorm();
    ResetMask();
  }

  Form form;
  std::size_t lanes, repeats, length, count = 0;
  std::uint64_t bits[2] = {};
};

inline constexpr std::size_t kOperandBytes = 16 * 1024;

/// Calls `test` with `rounds` random shapes of each form.
inline void for_each_shape(std::size_t lanes, int rounds,
                           const std::function<void(const Shape&, std::mt19937_64&)>& test, bool pairs = false) {
  std::mt19937_64 random(lanes +
                         std::hash<std::string>()(::testing::UnitTest::GetInstance()->current_test_info()->name()));
  for (int round = 0; round < rounds; ++round) {
    for (const Shape::Form form : Shape::kForms) {
      SCOPED_TRACE(::testing::Message() << "round " << round << ", form " << form << ", " << lanes << " lanes");
      test(Shape(form, lanes, random, pairs), random);
    }
  }
}

/// Up to three operands, each in a region of its own that is filled with random values.
struct Operands {
  Operands(const Shape& shape, Element dst_type, Element src_type, std::mt19937_64& random)
      : dst(shape.place(0, dst_type, true, random)),
        a(shape.place(kOperandBytes, src_type, false, random)),
        b(shape.place(2 * kOperandBytes, src_type, false, random)),
        scalar(random_bits(src_type, random)) {
    for (const Place& place : {dst, a, b}) image.randomise(place, kOperandBytes, random);
  }

  [[nodiscard]] AscendC::UnaryRepeatParams unary() const {
    return {dst.block_stride, a.block_stride, dst.repeat_stride, a.repeat_stride};
  }
  [[nodiscard]] AscendC::BinaryRepeatParams binary() const {
    return {dst.block_stride, a.block_stride, b.block_stride, dst.repeat_stride, a.repeat_stride, b.repeat_stride};
  }

  Place dst, a, b;
  std::uint64_t scalar;
  Image image;
};

template <class T>
inline constexpr Element kElement = sdk::element_of<T>();
template <class T, class U = T>
inline constexpr std::size_t kLanes = 2048 / std::max(element_bits(kElement<T>), element_bits(kElement<U>));

}  // namespace cairn::testing
