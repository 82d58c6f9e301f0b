#include "tensor/safetensors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/files.h"

namespace cairn {
namespace {

// Not the ordered kind, whose insertions take linear time.
using Header = nlohmann::json;

constexpr std::size_t kLengthBytes = 8;
constexpr std::uint64_t kMostHeaderBytes = 4 * kMiB;
constexpr int kDeepestNesting = 4;
constexpr std::size_t kMostAxes = 64;

// In the order of DType.
constexpr auto kDTypeNames = std::to_array<std::string_view>(
    {"BOOL", "I8", "U8", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "BF16", "F32", "F64", "F8_E4M3", "F8_E5M2"});

/// Refuses deep nesting and repeated tensor names, before any tree is built.
class HeaderScreen : public nlohmann::json_sax<Header> {
 public:
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool key(string_t& name) override {
    if (depth_ == 1 && !names_.insert(name).second) throw InputError(fmt::format("tensor '{:.80}' occurs twice", name));
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const Header::exception&) override {
    throw InputError(fmt::format("the header is not valid JSON at byte {}", kLengthBytes + position - 1));
  }

 private:
  bool enter() {
    if (++depth_ > kDeepestNesting) throw InputError("the header is nested too deeply");
    return true;
  }

  int depth_ = 0;
  std::set<std::string> names_;
};

Shape sizes_of(const Header& entry, const char* key) {
  const auto list = entry.find(key);
  const auto is_size = [](const Header& item) { return item.is_number_unsigned() && item.get<std::int64_t>() >= 0; };
  if (list == entry.end() || !list->is_array() || list->size() > kMostAxes ||
      !std::all_of(list->begin(), list->end(), is_size)) {
    throw InputError(fmt::format("'{}' must be a list of at most {} non-negative integers", key, kMostAxes));
  }
  return list->get<Shape>();
}

TensorView parse_entry(const Header& entry, std::string_view data) {
  const auto dtype = entry.find("dtype");
  if (dtype == entry.end() || !dtype->is_string()) throw InputError("'dtype' must be a string");
  const auto known = std::ranges::find(kDTypeNames, dtype->get<std::string>());
  if (known == kDTypeNames.end()) {
    throw InputError(fmt::format("Cairn does not read the dtype '{:.80}'", dtype->get<std::string>()));
  }
  TensorView view{{static_cast<DType>(known - kDTypeNames.begin()), sizes_of(entry, "shape")}};

  const Shape offsets = sizes_of(entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1]) throw InputError("'data_offsets' must be [begin, end]");
  const std::uint64_t begin = offsets[0];
  const std::uint64_t end = offsets[1];
  if (end - begin != view.bytes()) {
    throw InputError(fmt::format("{} {} needs {} bytes, but its offsets span {}", dtype_name(view.dtype),
                                 format_shape(view.shape), view.bytes(), end - begin));
  }
  if (end > data.size()) {
    throw InputError(fmt::format("it ends at byte {} of {} data bytes; the file is truncated", end, data.size()));
  }
  view.data = reinterpret_cast<const std::byte*>(data.data()) + begin;
  return view;
}

void refuse_overlap(const NamedTensors& tensors) {
  std::vector<std::tuple<const std::byte*, std::uint64_t, std::string_view>> spans;
  for (const auto& [name, view] : tensors) {
    if (view.bytes() > 0) spans.emplace_back(view.data, view.bytes(), name);
  }
  std::ranges::sort(spans);
  for (std::size_t i = 1; i < spans.size(); ++i) {
    const auto& [start, bytes, name] = spans[i - 1];
    const auto& [next_start, next_bytes, next_name] = spans[i];
    if (start + bytes > next_start)
      throw InputError(fmt::format("tensors '{:.80}' and '{:.80}' overlap", name, next_name));
  }
}

}  // namespace

bool looks_like_safetensors(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
}

NamedTensors parse_safetensors(std::string_view bytes) {
  if (bytes.size() < kLengthBytes) throw InputError("too short for a safetensors header; the file is truncated");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  bytes.remove_prefix(kLengthBytes);
  if (length > kMostHeaderBytes) {
    throw InputError(fmt::format("the header claims {} bytes; the limit is {}", length, kMostHeaderBytes));
  }
  if (length > bytes.size()) {
    throw InputError(
        fmt::format("the header claims {} bytes, but {} follow; the file is truncated", length, bytes.size()));
  }

  const std::string_view text = bytes.substr(0, length);
  HeaderScreen screen;
  Header::sax_parse(text, &screen);
  const Header header = Header::parse(text);
  if (!header.is_object()) throw InputError("the header is not a JSON object");

  NamedTensors tensors;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    try {
      tensors[item.key()] = parse_entry(item.value(), bytes.substr(length));
    } catch (const InputError& error) {
      throw InputError(fmt::format("tensor '{:.80}': {}", item.key(), error.what()));
    }
  }
  refuse_overlap(tensors);
  return tensors;
}

std::string encode_safetensors(const NamedTensors& tensors) {
  Header header = Header::object();
  std::string data;
  for (const auto& [name, view] : tensors) {
    header[name] = {{"dtype", kDTypeNames.at(static_cast<std::size_t>(view.dtype))},
                    {"shape", view.shape},
                    {"data_offsets", {data.size(), data.size() + view.bytes()}}};
    data.append(reinterpret_cast<const char*>(view.data), view.bytes());
  }
  std::string text = header.dump();
  text.append((kLengthBytes - text.size() % kLengthBytes) % kLengthBytes, ' ');
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), kLengthBytes) + text + data;
}

}  // namespace cairn
