#include "emu/matmul/operand.h"

#include <fmt/core.h>

#include <algorithm>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/cube_calls.h"
#include "emu/core_parts.h"
#include "emu/matmul/arithmetic.h"
#include "emu/matmul/slots.h"

namespace cairn::emu::matmul {
namespace {

constexpr std::int64_t kLongestStride = UINT16_MAX;
constexpr std::int64_t kIndexShare = 4;  // Two bits for each byte.
constexpr std::int64_t kIndexRowBytes = kRowBytes / kIndexShare;

std::uint16_t field(std::int64_t value) { return static_cast<std::uint16_t>(value); }

AscendC::LoadData2DParams in_a_row(std::int64_t fractals) {
  return {0, static_cast<std::uint8_t>(fractals), 1, 0, 0, false, 0};
}

/// Copies `count` runs of `blocks` blocks, which are `stride` blocks apart in GM and `to_stride` in L1.
void copy_runs(const LocalRef& to, GlobalRef from, std::int64_t count, std::int64_t blocks, std::int64_t stride,
               std::int64_t to_stride, Site site) {
  const std::int64_t gap = stride - blocks;
  const std::int64_t at_once = gap >= 0 && gap <= kLongestStride ? count : 1;
  for (std::int64_t run = 0; run < count; run += at_once) {
    sdk::copy_blocks({offset_by(to, run * to_stride * kRowBytes), offset_by(from, run * stride * kRowBytes), false, 1},
                     {field(at_once), field(blocks), field(at_once > 1 ? gap : 0), field(to_stride - blocks)}, site);
  }
}

}  // namespace

void require_in_gm(const char* what, const Problem& problem, GlobalRef first, std::int64_t bytes, std::int64_t pitch,
                   Site site) {
  GlobalMemory& memory = Core::current().parts().memory;
  const Allocation* allocation = memory.find(first.base);
  if (allocation == nullptr) allocation = memory.find(first.address);
  const bool is_result = what[0] == 'C';
  if (allocation != nullptr) {
    const std::uint64_t offset = first.address - allocation->begin;
    const std::uint64_t limit = allocation->bytes + (is_result ? 0 : kReadSlackBytes - 1);
    if (offset <= limit && static_cast<std::uint64_t>(bytes) <= limit - offset) return;
  } else if (first.base != 0) {
    return;
  }
  Core& core = Core::begin("Matmul", Pipe::kScalar, site);
  if (allocation == nullptr) {
    core.fault("uninitialized-tensor", fmt::format("{} has no address", what), "Call SetGlobalBuffer first.");
  }
  core.fault("out-of-bounds",
             fmt::format("a block of {} takes {} in GM; this core's M, N and K are {}, {} and {}, and the whole matrix "
                         "is taken to have a stride of {} elements",
                         what, allocation->describe(first.address, bytes), problem.single.m, problem.single.n,
                         problem.single.k, pitch),
             "Check this core's offset, call SetTail on the cores that have less than singleCoreM by singleCoreN, and "
             "check the whole shape in the tiling or SetOrgShape.");
}

Operand::Operand(const Problem& problem, Side side)
    : x(side == Side::kA ? Blocks(problem).m : Blocks(problem).n),
      k(Blocks(problem).k),
      is_k_inner(side == Side::kA ? !problem.a.is_transposed : problem.b.is_transposed),
      problem_(problem),
      side_(side),
      format_((is_a() ? problem.kind.a : problem.kind.b).format),
      bits_(sdk::element_bits(problem.kind.a.element)) {
  if (is_sparse()) k = {ceil_div(k.size, 2), k.base / 2};
}

std::int64_t Operand::row_unit() const { return is_k_inner ? kFractalRows : square_side(bits_); }
std::int64_t Operand::x_unit() const { return is_k_inner ? row_unit() : std::max(row_elements(bits_), kFractalRows); }
std::int64_t Operand::k_unit() const { return is_k_inner ? row_elements(bits_) : row_unit(); }

Operand::Window Operand::window_of(const Area& area) const {
  const Window upright{area.x * x.base, area.k * k.base, x.length(area.x, area.x_count),
                       k.length(area.k, area.k_count)};
  return is_k_inner ? upright : Window{upright.column, upright.row, upright.columns, upright.rows};
}

/// The elements from one row to the next in ND, and the rows from one column of fractals to the next in NZ.
std::int64_t Operand::pitch() const {
  const bool is_nz = format_ == CubeFormat::NZ;
  const sdk::MatmulPitches& whole = problem_.whole;
  const bool is_of_k = is_k_inner != is_nz;
  const std::int64_t of_k = is_a() ? whole.ka : whole.kb / (is_sparse() ? 2 : 1);
  const std::int64_t of_x = is_a() ? whole.m : whole.n;
  const std::int64_t given = round_up(is_of_k ? of_k : of_x, is_nz ? kFractalRows : 1);
  if (tensor().local_bytes == 0) return given;
  // A tensor in UB that is too small for the whole shape holds just this core's part.
  const std::int64_t own = round_up((is_of_k ? k : x).size, is_nz ? kFractalRows : 1);
  const std::int64_t lines = is_nz ? ceil_div((is_of_k ? x : k).size, row_elements(bits_)) : (is_of_k ? x : k).size;
  const std::int64_t bytes = ((lines - 1) * given + own) * (is_nz ? kRowBytes * 8 : bits_) / 8;
  return bytes <= tensor().local_bytes ? given : own;
}

void Operand::check(Core& core) const {
  const auto refuse = [&](const std::string& message, std::string_view fix) {
    core.fault("matmul-misuse", message, fix);
  };
  if (tensor().source == Tensor::Source::kNone) {
    refuse(fmt::format("{} has not been set", name()), fmt::format("Call SetTensor{} after Init.", name()));
  }
  if (format_ != CubeFormat::ND && format_ != CubeFormat::NZ && format_ != CubeFormat::ND_ALIGN &&
      format_ != CubeFormat::SCALAR && !is_vector()) {
    core.unsupported(fmt::format("CubeFormat {} for Matmul's {}", static_cast<int>(format_), name()));
  }
  if (is_vector() && (x.size > 1 || !is_k_inner)) {
    refuse(fmt::format("A is a VECTOR, but {}", is_k_inner ? fmt::format("M is {}", x.size) : "is transposed"),
           "Use CubeFormat::ND.");
  }
  if (is_sparse() && (!is_k_inner || is_in_l1() || problem_.sparse_index.source == Tensor::Source::kNone)) {
    refuse("a sparse B must be transposed, in GM, and have an index", "Call SetTensorB(b, true) and SetSparseIndex.");
  }
  if (bits_ == 4 && is_a() && !is_k_inner) refuse("this chip cannot transpose an A of int4b_t", "Store A as [M, K].");
  const Axis& inner = is_k_inner ? k : x;
  const bool is_fractal = format_ == CubeFormat::NZ || is_in_l1() || is_sparse();
  if (bits_ == 4 && !is_fractal && (inner.size % 2 != 0 || pitch() % 2 != 0)) {
    refuse(fmt::format("the rows of {} have an odd number of int4b_t", name()), "Pad them to whole bytes.");
  }
  if (is_fractal && inner.blocks() > 1 && inner.base % row_elements(bits_) != 0) {
    core.fault("bad-tiling",
               fmt::format("{} is in fractals {} elements wide, which its base blocks of {} would split", name(),
                           row_elements(bits_), inner.base),
               "Make the base size a multiple of that width.");
  }
  const bool has_rows = !is_fractal && tensor().source == Tensor::Source::kGlobal && (is_k_inner ? x : k).size > 1;
  if (has_rows && pitch() <= 0) {
    core.fault("bad-tiling", fmt::format("the rows of {} are {} elements apart", name(), pitch()),
               "Set M, N, Ka and Kb in the tiling, or call SetOrgShape.");
  }
  if (has_rows && pitch() / (bits_ == 4 ? 2 : 1) > kLongestStride && !problem_.kind.constants.cfg.intrinsicsCheck) {
    core.fault("counter-overflow",
               fmt::format("the rows of {} are {} elements apart, but one copy takes at most {}", name(), pitch(),
                           kLongestStride),
               "Set intrinsicsCheck in the MatmulConfig, as GetNormalConfig(true) does.");
  }
}

std::int64_t Operand::l1_bytes(std::int64_t x_count, std::int64_t k_count) const {
  if (is_in_l1()) return 0;
  const std::int64_t bytes = round_up(x.base * x_count, x_unit()) * round_up(k.base * k_count, k_unit()) * bits_ / 8;
  return is_sparse() ? bytes + bytes / kIndexShare : bytes;
}

std::int64_t Operand::l0_bytes() const {
  const std::int64_t k_bytes =
      round_up(k.base, problem_.kind.is_sparse && is_a() ? 2 * k_unit() : k_unit()) * bits_ / 8;
  return is_vector() ? round_up(k_bytes, kFractalBytes) : round_up(x.base, x_unit()) * k_bytes;
}

Panel Operand::panel_at(const LocalRef& buffer, const Area& area) const {
  return {buffer, area, is_vector() ? 1 : round_up(window_of(area).rows, row_unit())};
}

Panel Operand::resident() const { return panel_at(tensor().local, {0, 0, x.blocks(), k.blocks()}); }

void Operand::load_panel(const Panel& panel, Site site) const {
  const Window window = window_of(panel.area);
  const Area& area = panel.area;
  if (const auto callback = is_a() ? problem_.kind.callbacks.load_a : problem_.kind.callbacks.load_b) {
    const auto* matrix = reinterpret_cast<const void*>(tensor().global.address);
    const auto x_length = static_cast<int>(x.length(area.x, area.x_count));
    const auto k_length = static_cast<int>(k.length(area.k, area.k_count));
    callback(panel.start, matrix, static_cast<int>(is_a() ? area.x : area.k),
             static_cast<int>(is_a() ? area.k : area.x), is_a() ? x_length : k_length, is_a() ? k_length : x_length,
             problem_.user_info, problem_.user_data);
  } else if (tensor().source == Tensor::Source::kValue) {
    fill(panel, window, site);
  } else if (format_ == CubeFormat::NZ) {
    load_columns(panel, window, site);
  } else {
    load_rows(panel, window, site);
  }
  if (is_sparse()) load_index(panel, window, site);
}

void Operand::load_rows(const Panel& panel, const Window& window, Site site) const {
  const std::int64_t unit_bits = std::max<std::int64_t>(bits_, 8);  // The copy takes int4b_t in pairs.
  const std::int64_t elements = pitch();
  const std::int64_t stride = elements * bits_ / unit_bits;
  const GlobalRef first = offset_by(tensor().global, (window.row * elements + window.column) * bits_ / 8);
  require_in_gm(name(), problem_, first, ((window.rows - 1) * elements + window.columns) * bits_ / 8, elements, site);
  const std::int64_t at_once = stride <= kLongestStride ? window.rows : 1;
  const std::uint16_t length = field(window.columns * bits_ / unit_bits);
  for (std::int64_t row = 0; row < window.rows; row += at_once) {
    const sdk::Transfer transfer{offset_by(panel.start, row * kRowBytes),
                                 offset_by(first, row * stride * unit_bits / 8), false,
                                 static_cast<std::uint32_t>(unit_bits / 8)};
    sdk::copy_to_nz(transfer,
                    {1, field(at_once), length, 0, at_once > 1 ? field(stride) : length, field(panel.height), 1, 0},
                    site);
  }
}

void Operand::load_columns(const Panel& panel, const Window& window, Site site) const {
  const std::int64_t height = pitch();
  const std::int64_t count = ceil_div(window.columns, row_elements(bits_));
  const std::int64_t rows = round_up(window.rows, kFractalRows);
  const GlobalRef first =
      offset_by(tensor().global, (window.column / row_elements(bits_) * height + window.row) * kRowBytes);
  require_in_gm(name(), problem_, first, ((count - 1) * height + rows) * kRowBytes, height, site);
  copy_runs(panel.start, first, count, rows, height, panel.height, site);
}

/// A sparse panel's index follows its values.
std::int64_t Operand::index_offset(const Panel& panel) const {
  return ceil_div(window_of(panel.area).columns, row_elements(bits_)) * panel.height * kRowBytes;
}

void Operand::load_index(const Panel& panel, const Window& window, Site site) const {
  const std::int64_t height = round_up(problem_.whole.n, kFractalRows);
  const std::int64_t first = (window.column / row_elements(bits_) * height + window.row) * kIndexRowBytes;
  copy_runs(offset_by(panel.start, index_offset(panel)), offset_by(problem_.sparse_index.global, first),
            ceil_div(window.columns, row_elements(bits_)), panel.height / kIndexShare, height / kIndexShare,
            panel.height / kIndexShare, site);
}

void Operand::fill(const Panel& panel, const Window& window, Site site) const {
  auto pattern = static_cast<std::uint32_t>(tensor().bits);
  for (std::int64_t filled = bits_; filled < 32; filled *= 2) pattern |= pattern << filled;
  sdk::fill_fractals(panel.start, 1, ceil_div(window.columns, row_elements(bits_)) * panel.height, 0, pattern, site);
}

void Operand::load_block(const LocalRef& to, const Panel& panel, std::int64_t x_block, std::int64_t k_block,
                         Site site) const {
  Window window = window_of({x_block, k_block});
  const Window whole = window_of(panel.area);
  window.row -= whole.row;
  const std::int64_t width = row_elements(bits_);
  const std::int64_t columns = ceil_div(window.columns, width);
  const std::int64_t column_bytes = panel.height * kRowBytes;
  const LocalRef top = offset_by(panel.start, (window.column - whole.column) / width * column_bytes);
  const LocalRef first = offset_by(top, window.row * kRowBytes);
  const auto bits = static_cast<std::uint32_t>(bits_);
  const std::int64_t rows = round_up(window.rows, kFractalRows);
  const std::int64_t fractals = rows / kFractalRows;

  if (is_vector()) {
    sdk::load_fractals(to, top, in_a_row(ceil_div(columns, kFractalRows)), bits, site);
  } else if (is_sparse()) {
    const std::int64_t index = index_offset(panel) + (top.address - panel.start.address) / kIndexShare;
    sdk::load_sparse(to, top, offset_by(panel.start, index), in_a_row(columns * fractals), site);
  } else if (is_k_inner && !is_a()) {
    const std::int64_t at_once = rows == panel.height ? columns : 1;
    for (std::int64_t column = 0; column < columns; column += at_once) {
      sdk::load_fractals(offset_by(to, column * rows * kRowBytes), offset_by(first, column * column_bytes),
                         in_a_row(at_once * fractals), bits, site);
    }
  } else if (!is_k_inner && bits_ < 16) {
    transpose_squares(to, first, panel.height, window, site);
  } else {
    sdk::set_cube_register("Matmul", sdk::CubeRegister::kLeftFeatureMap, panel.height | 1 << 16, site);
    AscendC::LoadData3DParamsV2Pro image;
    image.channelSize = field(columns * width);
    image.enTranspose = !is_k_inner;
    image.extConfig = static_cast<std::uint64_t>(columns * width | rows << 16 | window.row << 48);
    sdk::load_image(to, top, image, bits, site);
  }
}

void Operand::transpose_squares(const LocalRef& to, const LocalRef& from, std::int64_t height, const Window& window,
                                Site site) const {
  const auto bits = static_cast<std::uint32_t>(bits_);
  const std::int64_t side = square_side(bits_);
  const std::int64_t per_square = side / kFractalRows;
  const std::int64_t k_squares = ceil_div(window.rows, side);
  const std::int64_t x_squares = ceil_div(window.columns, side);
  if (is_a()) {
    const AscendC::LoadData2dTransposeParams squares{0, static_cast<std::uint8_t>(k_squares), 1, 0,
                                                     field(k_squares - 1)};
    for (std::int64_t i = 0; i < x_squares; ++i) {
      sdk::load_transposed(offset_by(to, i * per_square * k_squares * kFractalBytes),
                           offset_by(from, i * height * kRowBytes), squares, bits, site);
    }
    return;
  }
  // The last square of a row may hold more fractals than N has. The next row overwrites them.
  const AscendC::LoadData2dTransposeParams squares{0, static_cast<std::uint8_t>(x_squares), field(height / side),
                                                   field(per_square - 1), 0};
  for (std::int64_t i = 0; i < k_squares; ++i) {
    sdk::load_transposed(offset_by(to, i * ceil_div(window.columns, kFractalRows) * kFractalBytes),
                         offset_by(from, i * side * kRowBytes), squares, bits, site);
  }
}

}  // namespace cairn::emu::matmul
