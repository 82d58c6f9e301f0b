// Mmad and Fixpipe on seeded random shapes, against loops over single elements.
#include <bit>

#include "cube/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr Element kFactors[] = {Element::kHalf, Element::kBFloat16, Element::kFloat, Element::kInt8, Element::kInt4};

/// The rows of A or the columns of B, and their image in L0. All that lies past k is NaN or -1.
struct Factor {
  Factor(Random& random, Element type, std::size_t lines, std::size_t k)
      : type(type), k(k), c0(256 / element_bits(type)) {
    for (std::size_t i = 0; i < lines * k; ++i) {
      const Real value = std::ldexp(static_cast<std::int32_t>(random()), -28);
      bits.push_back(is_float(type) ? encode(type, value) : random() & all_ones(type));
      values.push_back(static_cast<float>(decode(type, bits.back())));
    }
  }

  /// The strides are in fractals: from 16 lines to the next, and along k.
  [[nodiscard]] Bytes image(std::size_t line_stride, std::size_t k_stride) const {
    Bytes bytes(64 * kFractal, 0xFF);
    for (std::size_t at = 0; at < bits.size(); ++at) {
      const std::size_t line = at / k;
      const std::size_t fractal = line / 16 * line_stride + at % k / c0 * k_stride;
      put(bytes, line_stride == 0 ? at : (fractal * 16 + line % 16) * c0 + at % k % c0, element_bits(type), bits[at]);
    }
    return bytes;
  }

  Element type;
  std::size_t k;
  std::size_t c0;
  std::vector<std::uint64_t> bits;
  std::vector<float> values;
};

Element sum_type(Element factor) { return is_float(factor) ? Element::kFloat : Element::kInt32; }

void load_bias(const DeviceArray<std::uint8_t>& bias, std::size_t address) {
  load(in(Memory::kL1), bias);
  sdk::copy_local_blocks(in(Memory::kBias, address), in(Memory::kL1), {1, 8, 0, 0}, kHere);
  drain_pipes();
}

void store_sums(const DeviceArray<std::uint8_t>& out, Element type, std::uint16_t m, std::uint16_t n) {
  drain_pipes();
  const auto stride = static_cast<std::uint16_t>(ceil_div(m, 16) * 16);
  sdk::fixpipe({in(Memory::kL0C), type, type, true, out.tensor().ref()}, {n, m, stride, n, false}, kHere);
}

/// To 12 significant bits.
float hf32(float value, bool ties_away) {
  if (value == 0) return value;
  const int shift = 11 - std::ilogb(value);
  return std::ldexp(ties_away ? std::round(std::ldexp(value, shift)) : std::rint(std::ldexp(value, shift)), -shift);
}

TEST(Mmad, EveryTypeAndStart) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    SCOPED_TRACE(round);
    const Element type = kFactors[round % 5];
    const Element sums = sum_type(type);
    MmadParams sizes(round % 4 == 0 ? 1 : random.from(2, 50), random.from(1, 40), random.from(1, 70), 0, false, true);
    sizes.kDirectionAlign = random.coin();
    const bool has_bias = random.coin();
    const bool repeats = random.coin();
    const int hf32_mode = random.from(0, 2);
    Factor a(random, type, sizes.m, sizes.k);
    Factor b(random, type, sizes.n, sizes.k);
    const Factor bias(random, sums, 1, 128);
    const std::size_t a_stride =
        type == Element::kFloat && sizes.kDirectionAlign ? 2 * ceil_div(sizes.k, 16) : ceil_div(sizes.k, a.c0);
    const DeviceArray<std::uint8_t> left(a.image(sizes.m == 1 ? 0 : a_stride, 1));
    const DeviceArray<std::uint8_t> right(b.image(1, ceil_div(sizes.n, 16)));
    const DeviceArray<std::uint8_t> table(bias.image(0, 1));
    for (Factor* factor : {&a, &b}) {
      for (float& value : factor->values)
        value = type == Element::kFloat && hf32_mode != 0 ? hf32(value, hf32_mode == 2) : value;
    }

    Bytes expected(std::size_t{4} * sizes.m * sizes.n);
    for (std::size_t at = 0; at < expected.size() / 4; ++at) {
      const float* const row = &a.values[at / sizes.n * sizes.k];
      const float* const column = &b.values[at % sizes.n * sizes.k];
      float product = 0;  // Exact for these integers.
      for (std::size_t k = 0; k < sizes.k; ++k) product = std::fma(row[k], column[k], product);
      Real sum = rounded(sums, (has_bias ? decode(sums, bias.bits[at % sizes.n]) : 0) + product);
      if (repeats) sum += product;
      put(expected, at, 32, encode(sums, sum));
    }
    on_each_simd_target([&] {
      const DeviceArray<std::uint8_t> out(expected.size());
      const Outcome outcome = on_cube([&] {
        load(in(Memory::kL0A), left);
        load(in(Memory::kL0B), right);
        load_bias(table, 128);
        SetHF32Mode(hf32_mode != 0);
        SetHF32TransMode(hf32_mode == 2);
        MmadParams step = sizes;
        step.cmatrixInitVal = !has_bias;
        sdk::mmad({in(Memory::kL0C), in(Memory::kL0A), in(Memory::kL0B), type, in(Memory::kBias, 128)}, step, kHere);
        drain_pipes();
        step.isBias = true;
        if (repeats) sdk::mmad({in(Memory::kL0C), in(Memory::kL0A), in(Memory::kL0B), type}, step, kHere);
        store_sums(out, sums, sizes.m, sizes.n);
      });
      EXPECT_THAT(outcome, is_clean());
      EXPECT_TRUE(same_bytes(out.to_host(), expected));
    });
  }
}

/// The sums of a 16 x 16 product of constants, with a bias.
template <class T, class Bias>
auto constant_product(std::uint32_t a, std::uint32_t b, Bias bias) {
  using Sum = std::conditional_t<std::is_same_v<T, std::int8_t>, std::int32_t, float>;
  const DeviceArray<Sum> out(256);
  const Outcome outcome = on_cube([&] {
    const LocalTensor<Bias> staged(TPosition::C1, 0, 64);
    const LocalTensor<Sum> table(TPosition::C2, 0, 64);
    const LocalTensor<Sum> c(TPosition::CO1, 0, 256);
    create_ca_matrix(nullptr, 1 << 16 | 1, a);
    create_cb_matrix(nullptr, 1 << 16 | 1, b);
    Fill(staged, {1, 2, 0, bias});
    drain_pipes();
    DataCopy(table, staged, {1, 1, 0, 0});
    drain_pipes();
    Mmad(c, LocalTensor<T>(TPosition::A2, 0, 1), LocalTensor<T>(TPosition::B2, 0, 1), table,
         {16, 16, 1, 0, false, false});
    drain_pipes();
    Fixpipe(out.tensor(), c, {16, 16, 16, 16, false});
  });
  EXPECT_THAT(outcome, is_clean());
  return out.to_host().back();
}

TEST(Mmad, IntegersSaturate) {
  EXPECT_EQ(constant_product<std::int8_t>(100, 100, INT32_MAX - 10001), INT32_MAX - 1);
  EXPECT_EQ(constant_product<std::int8_t>(100, 100, INT32_MAX - 9999), INT32_MAX);
  EXPECT_EQ(constant_product<std::int8_t>(100, 0x80, INT32_MIN + 5), INT32_MIN);
}

TEST(Mmad, ABiasOfHalvesIsWidened) { EXPECT_EQ(constant_product<half>(0x4000, 0x4200, half(0.25)), 6.25F); }

TEST(Mmad, Hf32Ties) {
  const DeviceArray<float> out(2);
  EXPECT_THAT(on_cube([&] {
                create_ca_matrix(nullptr, 1 << 16 | 1, 1 + 0x1p-12F);
                create_cb_matrix(nullptr, 1 << 16 | 1, 1.0F);
                SetHF32Mode(HF32Mode::ENABLE);
                set_nd_para(1);
                for (float* const none = nullptr; const int i : {0, 1}) {
                  SetHF32TransMode(i == 0 ? HF32TransMode::NEAREST_EVEN : HF32TransMode::NEAREST_ZERO);
                  drain_pipes();
                  mad(none, none, none, 1, 1, 1, 3, false, false, true);
                  copy_matrix_cc_to_gm(out.data() + i, none, 0, 1, 1, 1, 16, 3, NoQuant, 0, false, true);
                }
              }),
              is_clean());
  EXPECT_THAT(out.to_host(), ::testing::ElementsAre(1, 1 + 0x1p-11F));
}

TEST(Mmad, TheSaturatingModeHasNoInfinities) {
  const DeviceArray<float> sums(2);
  const DeviceArray<half> halves(2);
  EXPECT_THAT(on_cube([&] {
                create_ca_matrix(nullptr, 1 << 16 | 1, -0x1p100F);
                create_cb_matrix(nullptr, 1 << 16 | 1, 0x1p100F);
                set_nd_para(1);
                for (float* const none = nullptr; const int i : {0, 1}) {
                  set_ctrl(i == 0 ? sbitset1(get_ctrl(), 48) : sbitset0(get_ctrl(), 48));
                  drain_pipes();
                  mad(none, none, none, 1, 1, 1, 3, false, false, true);
                  copy_matrix_cc_to_gm(sums.data() + i, none, 0, 1, 1, 1, 16, 2, NoQuant, 0, false, true);
                  copy_matrix_cc_to_gm(halves.data() + i, none, 0, 1, 1, 1, 16, 3, F322F16, 0, false, true);
                }
              }),
              is_clean());
  EXPECT_THAT(sums.to_host(), ::testing::ElementsAre(-kInf, std::numeric_limits<float>::lowest()));
  EXPECT_EQ(static_cast<float>(halves.to_host()[0]), -kInf);
  EXPECT_EQ(static_cast<float>(halves.to_host()[1]), -65504);
}

TEST(Mmad, Sparse) {
  Random random(2);
  for (int round = 0; round < 10; ++round) {
    const MmadParams sizes(random.from(1, 40), random.from(1, 40), 64 * random.from(1, 2), 0, false, true);
    const Factor a(random, Element::kInt8, sizes.m, sizes.k);
    const Factor b(random, Element::kInt8, sizes.n, sizes.k / 2);
    const std::size_t columns = ceil_div(sizes.n, 16);
    Bytes indices(8 * kFractal);
    Bytes expected(std::size_t{4} * sizes.m * sizes.n);
    for (std::size_t j = 0; j < sizes.n; ++j) {
      for (std::size_t k = 0; k < b.k; ++k) {
        const unsigned index = random.from(0, 2);
        const std::size_t at = (k / 32 * columns * 16 + j) * 32 + k % 32;
        indices[at / 4] |= index << at % 4 * 2;
        for (std::size_t i = 0; i < sizes.m; ++i) {
          const auto product = static_cast<int>(a.values[i * a.k + k / 2 * 4 + k % 2 + index] * b.values[j * b.k + k]);
          put(expected, i * sizes.n + j, 32, get(expected, i * sizes.n + j, 32) + product);
        }
      }
    }
    const DeviceArray<std::uint8_t> left(a.image(sizes.k / 32, 1)), right(b.image(1, columns)), places(indices);
    const DeviceArray<std::uint8_t> out(expected.size());
    const Outcome outcome = on_cube([&] {
      load(in(Memory::kL0A), left);
      load(in(Memory::kL1, kFractal), right);
      load(in(Memory::kL1, 65536 + kFractal / 4), places);
      const LocalTensor<std::int8_t> weights(TPosition::B2, 1024, 8192);
      LoadDataWithSparse(weights, LocalTensor<std::int8_t>(TPosition::B1, 0, 8192),
                         LocalTensor<std::uint8_t>(TPosition::B1, 65536, 4096), {1, 6, 0, 0, 0, false, 0});
      drain_pipes();
      MmadWithSparse(LocalTensor<std::int32_t>(TPosition::CO1, 0, 4096),
                     LocalTensor<std::int8_t>(TPosition::A2, 0, 8192), weights, sizes);
      store_sums(out, Element::kInt32, sizes.m, sizes.n);
    });
    EXPECT_THAT(outcome, is_clean());
    ASSERT_TRUE(same_bytes(out.to_host(), expected)) << round;
  }
}

struct Mode {
  QuantMode_t value;
  Element from;
  Element to;
  bool has_table = false;
};

constexpr Mode kModes[] = {
    {NoQuant, Element::kFloat, Element::kFloat},      {NoQuant, Element::kInt32, Element::kInt32},
    {F322F16, Element::kFloat, Element::kHalf},       {F322BF16, Element::kFloat, Element::kBFloat16},
    {DEQF16, Element::kInt32, Element::kHalf},        {VDEQF16, Element::kInt32, Element::kHalf, true},
    {QF322B8_PRE, Element::kFloat, Element::kInt8},   {VQF322B8_PRE, Element::kFloat, Element::kUInt8, true},
    {REQ8, Element::kInt32, Element::kUInt8},         {VREQ8, Element::kInt32, Element::kInt8, true},
    {SHIFTS322S16, Element::kInt32, Element::kInt16}, {VSHIFTS322S16, Element::kInt32, Element::kInt16, true}};

struct Scale {
  explicit Scale(Random& random, Element from)
      : factor(std::ldexp(static_cast<float>(static_cast<std::int32_t>(random())),
                          (is_float(from) ? -30 : -36) + random.from(0, 8))),
        shift(random.coin() ? 0 : random.from(1, 3)),
        offset(random.from(0, 511) - 256),
        is_signed(random.coin()) {}

  [[nodiscard]] std::uint64_t packed() const {
    return std::bit_cast<std::uint32_t>(factor) | (shift != 0 ? std::uint64_t(15 + shift) << 32 : 0) |
           std::uint64_t(offset & 511) << 37 | std::uint64_t{is_signed} << 46;
  }

  [[nodiscard]] std::uint64_t convert(const Mode& mode, Real sum) const {
    if (mode.value == NoQuant || mode.value == F322F16 || mode.value == F322BF16) return encode(mode.to, sum);
    if (mode.to == Element::kInt16) return encode(mode.to, std::floor(std::ldexp(sum, -std::max(shift, 1))));
    if (shift != 0 && mode.from == Element::kInt32) sum = rounded(Element::kInt16, std::floor(std::ldexp(sum, -shift)));
    const int exponent = std::ilogb(factor) - 10;
    const Real scaled = static_cast<float>(sum) * std::ldexp(std::trunc(std::ldexp(factor, -exponent)), exponent);
    if (mode.to == Element::kHalf) return encode(mode.to, std::clamp<Real>(scaled, -65504, 65504));
    return encode(is_signed ? Element::kInt8 : Element::kUInt8,
                  std::rint(std::clamp<Real>(scaled, -256, 255)) + offset);
  }

  float factor;
  int shift;
  int offset;
  bool is_signed;
};

/// L0C as an 80 x 96 matrix of known sums.
struct Sums {
  static constexpr std::uint16_t kRows = 80;
  static constexpr std::uint16_t kColumns = 96;

  Sums(Random& random, Element type)
      : factor(is_float(type) ? Element::kHalf : Element::kInt8),
        a(random, factor, kRows, 1),
        b(random, factor, kColumns, 1),
        left(a.image(1, 1)),
        right(b.image(1, 1)) {}

  [[nodiscard]] Real at(std::size_t row, std::size_t column) const {
    return 0.0F + a.values.at(row) * b.values.at(column);
  }
  void compute() const {
    load(in(Memory::kL0A), left);
    load(in(Memory::kL0B), right);
    sdk::mmad({in(Memory::kL0C), in(Memory::kL0A), in(Memory::kL0B), factor}, {kRows, kColumns, 1, 0, false, true},
              kHere);
    drain_pipes();
  }

  Element factor;
  Factor a, b;
  DeviceArray<std::uint8_t> left, right;
};

TEST(Fixpipe, EveryModeAndLayout) {
  constexpr std::size_t kOutBytes = 32768;
  Random random(3);
  for (int round = 0; round < 144; ++round) {
    SCOPED_TRACE(round);
    const Mode& mode = kModes[round % 12];
    const bool is_nd = round / 12 % 2 == 0;
    const bool is_to_l1 = !is_nd && random.from(0, 2) == 0;
    const bool uses_registers = random.coin();
    const std::size_t bits = element_bits(mode.to);
    const Sums sums(random, mode.from);
    std::vector<Scale> scales;
    Bytes table(kFractal);
    for (std::size_t i = 0; i < 64; ++i) put(table, i, 64, scales.emplace_back(random, mode.from).packed());

    FixpipeParamsV220 layout(random.from(1, 48), random.from(1, 70), Sums::kRows, 0, random.coin());
    layout.quantPre = mode.value;
    layout.deqScalar = scales[0].packed();
    layout.isChannelSplit = round % 12 == 0 && !is_nd && !is_to_l1 && random.from(0, 3) != 0;
    const std::size_t band = layout.isChannelSplit ? 8 : (bits == 8 ? 32 : 16);
    if (is_nd) {
      layout.dstStride = layout.nSize + random.from(0, 5);
      layout.ndNum = random.from(1, 2);
      layout.srcNdStride = 3 * Sums::kRows / 16;
      layout.dstNdStride = layout.mSize * layout.dstStride + random.from(0, 5);
    } else {
      layout.nSize = std::min<std::size_t>(band, 16) * random.from(1, 3);
      layout.dstStride = layout.mSize * band * bits / 256 + random.from(0, 3);
    }
    const std::size_t first_row = random.from(0, 9);

    Bytes expected(kOutBytes, kUntouched);
    for (std::size_t at = 0; at < std::size_t{layout.ndNum} * layout.mSize * layout.nSize; ++at) {
      const std::size_t matrix = at / layout.nSize / layout.mSize;
      const std::size_t row = at / layout.nSize % layout.mSize;
      const std::size_t column = at % layout.nSize;
      const std::size_t width = std::min(band, layout.nSize - column / band * band);
      const Real sum = sums.at(first_row + row, 48 * matrix + column);
      put(expected,
          is_nd ? matrix * layout.dstNdStride + row * layout.dstStride + column
                : column / band * layout.dstStride * 256 / bits + row * width + column % band,
          bits, scales[mode.has_table ? column : 0].convert(mode, layout.reluEn && sum < 0 ? 0 : sum));
    }
    const DeviceArray<std::uint8_t> in_gm(table);
    on_each_simd_target([&] {
      const DeviceArray<std::uint8_t> out(Bytes(kOutBytes, kUntouched));
      const Outcome outcome = on_cube([&] {
        sums.compute();
        load(in(Memory::kL1), out);
        load(in(Memory::kL1, kOutBytes), in_gm);
        sdk::FixpipeOperands operands{in(Memory::kL0C, 64 * first_row), mode.from, mode.to, is_nd, out.tensor().ref()};
        if (is_to_l1) operands.to_local = in(Memory::kL1);
        FixpipeParamsV220 given = layout;
        if (uses_registers) {
          operands.uses_registers = true;
          const LocalTensor<std::uint64_t> buffer(TPosition::C2PIPE2GM, 256, 64);
          DataCopy(buffer, LocalTensor<std::uint64_t>(TPosition::C1, kOutBytes, 64), {1, 4, 0, 0});
          SetFixPipeConfig(buffer);
          SetFixpipePreQuantFlag(std::exchange(given.deqScalar, 0));
          SetFixpipeNz2ndFlag(std::exchange(given.ndNum, 0), std::exchange(given.srcNdStride, 0),
                              std::exchange(given.dstNdStride, 0));
        } else if (mode.has_table) {
          operands.scales = in(Memory::kL1, kOutBytes);
        }
        sdk::fixpipe(operands, given, kHere);
        drain_pipes();
        if (is_to_l1) sdk::copy_bytes({in(Memory::kL1), out.tensor().ref(), true, 1}, kOutBytes, kHere);
      });
      EXPECT_THAT(outcome, is_clean());
      EXPECT_TRUE(same_bytes(out.to_host(), expected));
    });
  }
}

TEST(Fixpipe, TheOlderParameters) {
  Random random(4);
  const Sums sums(random, Element::kFloat);
  const DeviceArray<half> nd(std::vector<half>(70 * 30));
  const DeviceArray<float> nz(std::vector<float>(2 * 70 * 16 + 24));
  const Outcome outcome = on_cube([&] {
    sums.compute();
    const LocalTensor<float> c(TPosition::CO1, 0, Sums::kRows * Sums::kColumns);
    FixpipeParams<float> bursts(2, 70 * 16 * sizeof(float) / 32, 0, 3);
    Fixpipe(nz.tensor(), c, bursts);
    bursts.dstStride = 30;
    bursts.quantParams = {F322F16};
    bursts.nz2ndParams = {true, 1, 0, 0, 25};
    Fixpipe(nd.tensor(), c, bursts);
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_EQ(nz.to_host()[70 * 16 + 24 + 69 * 16 + 2], sums.at(69, 18));
  EXPECT_EQ(static_cast<float>(nd.to_host()[69 * 30 + 24]), rounded(Element::kHalf, sums.at(69, 24)));
  EXPECT_EQ(static_cast<float>(nd.to_host()[69 * 30 + 25]), 0);
}

TEST(Fixpipe, AddsAtomicallyFromManyCores) {
  Random random(5);
  const Sums sums(random, Element::kInt32);
  const DeviceArray<std::int32_t> out(std::vector<std::int32_t>(20 * 24, 7));
  const auto kernel = [&] {
    sums.compute();
    SetAtomicAdd<std::int32_t>();
    Fixpipe(out.tensor(), LocalTensor<std::int32_t>(TPosition::CO1, 0, 4096), {24, 20, Sums::kRows, 24, false});
    SetAtomicNone();
  };
  EXPECT_THAT(launch_on(CairnCoreType::kCube, kernel, 5), is_clean());
  const std::vector<std::int32_t> totals = out.to_host();
  for (std::size_t at = 0; at < totals.size(); ++at) ASSERT_EQ(totals[at], 7 + 5 * sums.at(at / 24, at % 24)) << at;
}

}  // namespace
}  // namespace cairn::testing
