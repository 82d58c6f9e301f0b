// The engine against a plain product, on random types, formats, shapes and tilings.
#include <algorithm>
#include <bit>
#include <sstream>

#include "cairn/matmul/calls.h"
#include "matmul/matrices.h"
#include "support/device.h"

namespace cairn::testing {
namespace {

using sdk::MatmulTensor;

constexpr int kUntouched = 7;

class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {
    const Element element = pick({Element::kHalf, Element::kBFloat16, Element::kFloat, Element::kInt8, Element::kInt4});
    const std::int64_t bits = sdk::element_bits(element);
    const bool is_float = bits >= 16;
    width_ = 256 / bits;
    kind_.a = {element, pick({CubeFormat::ND, CubeFormat::ND, CubeFormat::NZ})};
    kind_.b = {element, pick({CubeFormat::ND, CubeFormat::ND, CubeFormat::NZ})};
    const Element sums = is_float ? Element::kFloat : Element::kInt32;
    kind_.c = {pick({sums, sums, Element::kHalf, is_float ? Element::kBFloat16 : sums, Element::kInt8}),
               pick({CubeFormat::ND, CubeFormat::ND, CubeFormat::ND_ALIGN, CubeFormat::NZ})};
    kind_.bias = is_float && flip() ? Element::kHalf : sums;
    is_scaled_ = kind_.c.element == Element::kInt8 || (!is_float && kind_.c.element == Element::kHalf);
    MatmulConfig& config = kind_.constants.cfg;
    config.doMultiDataLoad = flip();
    config.enUnitFlag = flip();
    config.isEnableChannelSplit = flip();
    kind_.a.is_transposable = transposes_a_ = bits != 4 && flip();
    kind_.b.is_transposable = transposes_b_ = flip();

    const int even = bits == 4 ? 2 : 1;
    m_ = pick({1, from(1, 40), from(1, 150)});
    n_ = even * from(1, 150 / even);
    k_ = even * pick({from(1, 20), from(1, 300 / even)});
    if (m_ == 1 && !transposes_a_ && kind_.a.format == CubeFormat::ND && flip()) kind_.a.format = CubeFormat::VECTOR;
    pick_tiling();
  }

  void run() {
    const Matrix a(m_, k_, random_);
    const Matrix b(k_, n_, random_);
    const Matrix bias(1, n_, random_);
    const DeviceArray<std::uint8_t> a_gm(stored(a, kind_.a, transposes_a_, tiling_.M, tiling_.Ka));
    const DeviceArray<std::uint8_t> b_gm(stored(b, kind_.b, transposes_b_, tiling_.Kb, tiling_.N));
    Bytes bias_bytes(kind_.bias, n_, 0);
    bias_bytes.put(bias, {1, n_});
    const DeviceArray<std::uint8_t> bias_gm(bias_bytes.bytes);

    // A factor of 1 or 2, as a float, with the bit that makes a byte signed.
    const bool has_vector = flip();
    const auto factor = [&](std::int64_t column) { return !is_scaled_ ? 1 : (has_vector ? column % 3 % 2 : 1) + 1; };
    std::vector<std::uint64_t> scales(n_);
    for (std::int64_t j = 0; j < n_; ++j) scales[j] = std::bit_cast<std::uint32_t>(float(factor(j))) | 1ULL << 46;
    const DeviceArray<std::uint64_t> scales_gm(scales);

    const Storage storage = c_storage();
    const bool adds = kind_.c.element == Element::kFloat && flip();
    Bytes expected(kind_.c.element, storage.size(), kUntouched);
    const DeviceArray<std::uint8_t> c_gm(expected.bytes);
    Matrix c = a * b;
    for (std::int64_t i = 0; i < m_; ++i) {
      for (std::int64_t j = 0; j < n_; ++j) {
        c(i, j) = static_cast<int>((c(i, j) + tiling_.isBias * bias(0, j)) * factor(j)) + (adds ? kUntouched : 0);
        if (kind_.c.element == Element::kInt8) c(i, j) = std::clamp(c(i, j), -128, 127);
      }
    }
    expected.put(c, storage);

    const auto tensor = [](const auto& array, bool is_transposed = false) {
      return MatmulTensor{MatmulTensor::Source::kGlobal, is_transposed, array.tensor().ref(), {}};
    };
    const bool is_stepped = flip();
    const auto kernel = [&] {
      sdk::MatmulState state;
      sdk::init_matmul(state, kind_, &tiling_, sdk::Site());
      sdk::MatmulGroup group{{&state}, 1};
      if (sdk::open_matmul_service(group, nullptr, sdk::Site())) return;
      state.problem.a = tensor(a_gm, transposes_a_);
      state.problem.b = tensor(b_gm, transposes_b_);
      if (tiling_.isBias != 0) state.problem.bias = tensor(bias_gm);
      state.problem.scales = tensor(scales_gm);
      if (!has_vector) state.problem.scales = {.source = MatmulTensor::Source::kValue, .bits = scales[0]};
      const sdk::MatmulOutput output{tensor(c_gm), adds};
      while (is_stepped && sdk::iterate_matmul(state, true, false, nullptr, sdk::Site())) {
        sdk::get_matmul_result(state, output, {}, sdk::Site());
      }
      if (!is_stepped) sdk::iterate_matmul_all(state, &output, sdk::MatmulAnswer::kNow, sdk::Site());
      sdk::leave_matmul_service(group, sdk::Site());
    };
    SCOPED_TRACE(describe());
    ASSERT_THAT(launch_on(from(0, 3) == 0 ? CairnCoreType::kMixedOneToOne : CairnCoreType::kCube, kernel), is_clean());
    compare(c_gm.to_host(), expected, storage);
  }

 private:
  int from(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }
  bool flip() { return from(0, 1) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[from(0, static_cast<int>(choices.size()) - 1)];
  }

  [[nodiscard]] std::int64_t c_unit() const {
    const std::int64_t block = 256 / sdk::element_bits(kind_.c.element);
    if (kind_.c.format != CubeFormat::NZ) return kind_.c.format == CubeFormat::ND ? 1 : block;
    const bool is_split = kind_.constants.cfg.isEnableChannelSplit && kind_.c.element == Element::kFloat;
    return is_split ? 8 : std::max<std::int64_t>(block, 16);
  }

  [[nodiscard]] Storage c_storage() const {
    return {tiling_.M, rounded(tiling_.N, c_unit()), kind_.c.format == CubeFormat::NZ ? c_unit() : 0};
  }

  void pick_tiling() {
    const bool has_nz = kind_.a.format == CubeFormat::NZ || kind_.b.format == CubeFormat::NZ;
    const auto unit = static_cast<int>(has_nz ? std::max<std::int64_t>(width_, 16) : 16);
    const auto whole = [&](int size) { return static_cast<int>(rounded(size + 2 * from(0, 9), has_nz ? unit : 1)); };
    tiling_.M = whole(tiling_.singleCoreM = m_);
    tiling_.N = whole(tiling_.singleCoreN = n_);
    tiling_.Ka = whole(tiling_.singleCoreK = k_);
    tiling_.Kb = whole(k_);
    tiling_.baseM = unit * from(1, 64 / unit);
    tiling_.baseN = static_cast<int>(rounded(unit * from(1, 64 / unit), c_unit()));
    tiling_.baseK = unit * from(1, 64 / unit);
    tiling_.stepKa = from(1, 5);
    tiling_.stepKb = from(1, 5);
    tiling_.stepM = from(1, 3);
    tiling_.stepN = from(1, 3);
    tiling_.depthA1 = std::min(tiling_.stepM * tiling_.stepKa * from(1, 2), 15);
    tiling_.depthB1 = std::min(tiling_.stepN * tiling_.stepKb * from(1, 2), 15);
    tiling_.iterateOrder = from(0, 1);
    tiling_.dbL0A = tiling_.dbL0B = from(1, 2);
    tiling_.dbL0C = from(1, 2);
    tiling_.isBias = from(0, 1);
  }

  /// What lies around the matrix is not zero, so that using it shows.
  [[nodiscard]] std::vector<std::uint8_t> stored(const Matrix& matrix, const sdk::MatrixKind& kind, bool is_transposed,
                                                 std::int64_t rows, std::int64_t columns) const {
    const Storage storage{is_transposed ? columns : rows, is_transposed ? rows : columns,
                          kind.format == CubeFormat::NZ ? width_ : 0};
    Bytes bytes(kind.element, storage.size(), 3);
    bytes.put(is_transposed ? transposed(matrix) : matrix, storage);
    return bytes.bytes;
  }

  void compare(const std::vector<std::uint8_t>& actual, const Bytes& expected, const Storage& storage) const {
    const std::int64_t size = sdk::element_bits(kind_.c.element) / 8;
    for (std::int64_t i = 0; i < storage.rows; ++i) {
      for (std::int64_t j = 0; j < storage.columns; ++j) {
        if (i < m_ && j >= n_ && j < rounded(n_, c_unit())) continue;  // Padding.
        const std::int64_t at = storage.index(i, j) * size;
        if (std::memcmp(&actual[at], &expected.bytes[at], size) != 0) FAIL() << "C differs at " << i << ", " << j;
      }
    }
  }

  [[nodiscard]] std::string describe() const {
    std::ostringstream text;
    text << m_ << " x " << n_ << " x " << k_ << " in " << tiling_.baseM << " x " << tiling_.baseN << " x "
         << tiling_.baseK << ", " << sdk::element_name(kind_.a.element) << " to " << sdk::element_name(kind_.c.element)
         << ", formats " << int(kind_.a.format) << int(kind_.b.format) << int(kind_.c.format) << ", transposed "
         << transposes_a_ << transposes_b_ << ", MDL " << kind_.constants.cfg.doMultiDataLoad;
    return text.str();
  }

  std::mt19937 random_;
  sdk::MatmulKind kind_;
  TCubeTiling tiling_;
  std::int64_t width_;
  int m_;
  int n_;
  int k_;
  bool is_scaled_;
  bool transposes_a_;
  bool transposes_b_;
};

TEST(MatmulProducts, MatchAPlainProduct) {
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Trial(seed).run();
  }
}

}  // namespace
}  // namespace cairn::testing
