#include "tensor/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <string>

#include "base/error.h"

namespace cairn {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMostHeaderBytes = 1 << 20;
constexpr std::size_t kMostAxes = 64;

struct Header {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
};

/// Reads the Python dictionary literal that describes the array.
class HeaderReader {
 public:
  HeaderReader(std::string_view text, std::size_t file_offset) : rest_(text), end_offset_(file_offset + text.size()) {}

  Header read() {
    Header header;
    expect("{");
    while (!accept("}")) {
      read_entry(header);
      if (accept(",")) continue;
      expect("}");
      break;
    }
    if (!header.descr || !header.fortran_order || !header.shape) fail("the keys 'descr', 'fortran_order' and 'shape'");
    return header;
  }

 private:
  void read_entry(Header& header) {
    const std::string_view key = read_string();
    expect(":");
    if (key == "descr") {
      if (accept("[")) throw InputError("it holds records, not numbers");
      header.descr = read_string();
    } else if (key == "fortran_order") {
      header.fortran_order = accept("True");
      if (!*header.fortran_order && !accept("False")) fail("True or False");
    } else if (key == "shape") {
      header.shape = read_shape();
    } else {
      throw InputError(fmt::format("the header has the unknown key '{:.80}'", key));
    }
  }

  std::string_view read_string() {
    const char quote = accept("'") ? '\'' : '"';
    if (quote == '"' && !accept("\"")) fail("a string");
    const std::size_t length = rest_.find(quote);
    if (length == std::string_view::npos) fail("the end of a string");
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return text;
  }

  Shape read_shape() {
    Shape shape;
    expect("(");
    while (!accept(")")) {
      std::int64_t size = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size);
      if (error != std::errc() || size < 0) fail("a size");
      if (shape.size() == kMostAxes) fail(fmt::format("at most {} axes", kMostAxes));
      rest_.remove_prefix(end - rest_.data());
      shape.push_back(size);
      accept("L");  // Written by Python 2.
      if (accept(",")) continue;
      expect(")");
      break;
    }
    return shape;
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}'", token));
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(fmt::format("expected {} in the header at byte {}", wanted, end_offset_ - rest_.size()));
  }

  std::string_view rest_;
  std::size_t end_offset_;
};

DType dtype_of(std::string_view descr, std::optional<DType> opaque_dtype) {
  static const std::map<std::string_view, DType> kCodes = {
      {"b1", DType::kBool},     {"i1", DType::kInt8},       {"u1", DType::kUInt8},   {"i2", DType::kInt16},
      {"u2", DType::kUInt16},   {"i4", DType::kInt32},      {"u4", DType::kUInt32},  {"i8", DType::kInt64},
      {"u8", DType::kUInt64},   {"f2", DType::kFloat16},    {"f4", DType::kFloat32}, {"f8", DType::kFloat64},
      {"V2", DType::kBFloat16}, {"f1", DType::kFloat8E5M2},
  };
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (opaque_dtype && code == fmt::format("V{}", element_bytes(*opaque_dtype))) return *opaque_dtype;
  const auto known = kCodes.find(code);
  if (known == kCodes.end()) throw InputError(fmt::format("Cairn does not read the NumPy dtype '{:.80}'", descr));
  return known->second;
}

/// Copies the elements in row-major order, from a source whose first axis varies fastest.
void copy_from_fortran_order(const TensorView& from, std::byte* to) {
  const std::size_t width = element_bytes(from.dtype);
  const std::size_t rank = from.shape.size();
  Shape strides(rank, 1);
  for (std::size_t axis = 1; axis < rank; ++axis) strides[axis] = strides[axis - 1] * from.shape[axis - 1];

  Shape position(rank, 0);
  std::int64_t source = 0;
  for (std::uint64_t left = from.elements(); left > 0; --left, to += width) {
    std::memcpy(to, from.data + source * width, width);
    for (std::size_t axis = rank; axis-- > 0;) {
      source += strides[axis];
      if (++position[axis] < from.shape[axis]) break;
      source -= strides[axis] * from.shape[axis];
      position[axis] = 0;
    }
  }
}

/// Removes the magic, the version and the header from the front of `bytes`.
Header take_header(std::string_view& bytes) {
  if (bytes.size() < kMagic.size() + 6) throw InputError("too short for a .npy header; the file is truncated");
  if (!looks_like_npy(bytes)) throw InputError("it does not start as a .npy file does");
  const int version = static_cast<unsigned char>(bytes[kMagic.size()]);
  if (version < 1 || version > 3) throw InputError(fmt::format("Cairn reads .npy versions 1 to 3, not {}", version));

  const std::size_t length_bytes = version == 1 ? 2 : 4;
  const std::size_t start = kMagic.size() + 2 + length_bytes;
  std::size_t length = 0;
  std::memcpy(&length, &bytes[start - length_bytes], length_bytes);
  if (length > kMostHeaderBytes) {
    throw InputError(fmt::format("the header claims {} bytes; the limit is {}", length, kMostHeaderBytes));
  }
  if (start + length > bytes.size()) throw InputError("the header is cut short; the file is truncated");
  Header header = HeaderReader(bytes.substr(start, length), start).read();
  bytes.remove_prefix(start + length);
  return header;
}

}  // namespace

bool looks_like_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

TensorView parse_npy(std::string_view bytes, std::vector<std::byte>& storage, std::optional<DType> opaque_dtype) {
  const Header header = take_header(bytes);
  TensorView view{{dtype_of(*header.descr, opaque_dtype), *header.shape},
                  reinterpret_cast<const std::byte*>(bytes.data())};
  if (view.bytes() != bytes.size()) {
    throw InputError(fmt::format("{} {} needs {} bytes, but {} follow the header{}", dtype_name(view.dtype),
                                 format_shape(view.shape), view.bytes(), bytes.size(),
                                 bytes.size() < view.bytes() ? "; the file is truncated" : ""));
  }
  const bool big_endian = header.descr->starts_with('>');
  if (bytes.empty() || (!big_endian && !*header.fortran_order)) return view;

  storage.assign(view.data, view.data + bytes.size());
  if (*header.fortran_order) copy_from_fortran_order(view, storage.data());
  if (big_endian) {
    const std::size_t width = element_bytes(view.dtype);
    for (auto element = storage.begin(); element != storage.end(); element += width)
      std::reverse(element, element + width);
  }
  view.data = storage.data();
  return view;
}

}  // namespace cairn
