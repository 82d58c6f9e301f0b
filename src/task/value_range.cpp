#include "task/value_range.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "task/spelling.h"
#include "tensor/float16.h"

namespace cairn::task {
namespace {

using Kind = ValueRange::Kind;
using Type = YamlScalar::Type;

bool is_number(const YamlNode& node) {
  return node.is(Type::kInteger) || node.is(Type::kFloat) || node.is(Type::kBool);
}

ValueRange default_range(DType dtype) {
  if (is_floating(dtype)) return {};
  const int high = dtype == DType::kBool ? 1 : 100;
  return {Kind::kInteger, 0, static_cast<double>(high), 0, high};
}

double read_bound(const YamlNode& bound) {
  refuse_surprising_integer(bound);
  if (is_number(bound)) return bound.scalar.number;
  const std::optional<double> number = bound.is(Type::kString) ? parse_float(bound.text) : std::nullopt;
  if (!number) bound.fail_expecting("a number");
  return *number;
}

/// A fraction is cut toward zero.
WideInt read_integer_bound(const YamlNode& bound, DType dtype) {
  const double number = read_bound(bound);
  if (!(std::abs(number) < 0x1p100)) bound.fail_expecting(fmt::format("a finite bound for {}", dtype_name(dtype)));
  const WideInt value = bound.is(Type::kInteger) ? bound.scalar.integer : static_cast<WideInt>(number);
  if (dtype == DType::kBool) return std::clamp<WideInt>(value, 0, 1);
  const WideInt count = WideInt{1} << (8 * element_bytes(dtype));
  const WideInt least = dtype_name(dtype).starts_with('u') ? 0 : -count / 2;
  if (value < least || value >= least + count) {
    bound.fail(fmt::format("{} holds {} to {}, not {}", dtype_name(dtype), least, least + count - 1, value));
  }
  return value;
}

ValueRange read_range(const YamlNode& low, const YamlNode& high, DType dtype, std::vector<std::string>& warnings) {
  ValueRange range{.low = read_bound(low), .high = read_bound(high)};
  if (range.low > range.high) low.fail(fmt::format("the range [{}, {}] runs backwards", low.text, high.text));
  if (!is_floating(dtype)) {
    range.kind = Kind::kInteger;
    range.integer_low = read_integer_bound(low, dtype);
    range.integer_high = read_integer_bound(high, dtype);
  } else if (std::isnan(range.low) && std::isnan(range.high)) {
    range.kind = Kind::kNans;
  } else if (std::isinf(range.low) || std::isinf(range.high)) {
    range.kind = range.low < -std::numeric_limits<double>::max() || range.high > std::numeric_limits<double>::max()
                     ? Kind::kInfinities
                     : Kind::kUnit;
  } else if (std::isnan(range.low) || std::isnan(range.high) || !is_number(low) || !is_number(high)) {
    range.kind = Kind::kUnit;
  } else if (range.low == range.high && std::abs(range.low) > largest_finite(dtype)) {
    low.fail(fmt::format("{} cannot hold the constant {}", dtype_name(dtype), low.text));
  } else if (dtype == DType::kFloat64 && std::isinf(range.high - range.low)) {
    low.fail("the range is wider than the largest float64");
  }
  if (range.kind == Kind::kUnit) {
    warnings.push_back(low.located(fmt::format(
        "[{}, {}] is drawn from [-1, 1], since a bound is text or NaN (write 1e-5 as 1.0e-5)", low.text, high.text)));
  }
  return range;
}

ValueRange read_entry(const YamlNode* entry, DType dtype, std::vector<std::string>& warnings) {
  if (entry == nullptr || entry->is_null()) return default_range(dtype);
  if (entry->is_map()) {
    warnings.push_back(entry->located("a distribution is ignored; the default range is drawn from"));
    return default_range(dtype);
  }
  if (entry->items.size() > 2 && find_uneven_comma(*entry) != nullptr) {
    entry->fail_expecting("a range such as [-0.5, 0.5], with no comma inside a number");
  }
  if (!entry->is_list() || entry->items.size() != 2) entry->fail_expecting("a range such as [-1, 1]");
  return read_range(entry->items[0], entry->items[1], dtype, warnings);
}

/// Members take the entry's items by position, and a bare value v stands for [v, v].
ValueRange read_member_entry(const YamlNode& entry, std::size_t member, const Input& input,
                             std::vector<std::string>& warnings) {
  const DType dtype = input.tensors[member].type.dtype;
  const std::vector<YamlNode>& items = entry.items;
  if (member >= items.size()) {
    if (items.empty() || !std::ranges::all_of(items, &YamlNode::is_scalar)) {
      entry.fail_expecting(fmt::format("{} ranges, one for each member of '{}'", input.tensors.size(), input.name));
    }
    if (items.size() > 1) return read_entry(&entry, dtype, warnings);
  }
  const YamlNode& item = items[std::min(member, items.size() - 1)];
  if (item.is_scalar() && !item.is_null()) return read_range(item, item, dtype, warnings);
  return read_entry(&item, dtype, warnings);
}

}  // namespace

double largest_finite(DType dtype) {
  if (dtype == DType::kFloat16) return 65504;
  if (dtype == DType::kBFloat16) return float_from_bfloat16(0x7F7F);
  return dtype == DType::kFloat64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
}

const YamlNode* range_entry(const YamlNode* value_range, std::size_t position) {
  if (value_range == nullptr) return nullptr;
  const std::vector<YamlNode>& items = value_range->as_list("a range such as [-1, 1], or one for each input");
  if (items.empty()) return nullptr;
  if (items[0].is_scalar() && !items[0].is_null()) return value_range;
  return &items[std::min(position, items.size() - 1)];
}

void apply_range_entry(const YamlNode* entry, Input& input, std::vector<std::string>& warnings) {
  bool by_member = input.kind == Input::Kind::kList && entry != nullptr && entry->is_list();
  if (by_member && entry->items.size() == 2 && is_number(entry->items[0])) {
    warnings.push_back(entry->located("one range for a tensor list is ignored; give one for each member"));
    entry = nullptr;
    by_member = false;
  }
  for (std::size_t i = 0; i < input.tensors.size(); ++i) {
    InputTensor& tensor = input.tensors[i];
    tensor.range =
        by_member ? read_member_entry(*entry, i, input, warnings) : read_entry(entry, tensor.type.dtype, warnings);
  }
}

}  // namespace cairn::task
