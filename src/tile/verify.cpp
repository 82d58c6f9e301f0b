#include "tile/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace cairn::tile {
namespace {

using Types = std::vector<Type>;

struct Fault : std::runtime_error {
  using runtime_error::runtime_error;
};

void require(bool holds, const char* rule) {
  if (!holds) throw Fault(rule);
}

Types types_of(const Kernel& kernel, std::span<const ValueId> values) {
  Types types;
  for (const ValueId value : values) types.push_back(kernel.type(value));
  return types;
}

Type reshaped(const Type& type, Shape shape) { return {type.element, type.is_pointer, std::move(shape)}; }

Type mask_type(Shape shape = {}) { return {DType::kBool, false, std::move(shape)}; }

class Verifier {
 public:
  Verifier(const Kernel& kernel, const Statement& statement)
      : kernel_(kernel),
        statement_(statement),
        op_(statement.op),
        in_(types_of(kernel, statement.operands)),
        out_(types_of(kernel, statement.results)) {}

  void check() const {
    if (is_between(op_, Op::kFor, Op::kIf)) return check_control();
    if (op_ == Op::kReduce || op_ == Op::kScan) return check_fold();
    require(statement_.regions.empty(), "it has no regions");
    if (op_ <= Op::kIota) return check_source();
    if (is_elementwise(op_)) return check_elementwise();
    if (is_access(op_)) return check_access();
    if (op_ <= Op::kDot) return check_shaped();
    require(op_ < Op::kArgmax, "it is only a kind");
    require(out_.empty(), "it has no results");
    if (op_ == Op::kAssert) require(in_.size() == 1 && in_[0].is_mask(), "it takes one i1");
    if (op_ == Op::kReturn || op_ == Op::kBarrier) count_operands(0, 0);
  }

 private:
  void count_operands(std::size_t least, std::size_t most) const {
    require(least <= in_.size() && in_.size() <= most, "the number of operands is wrong");
  }

  [[nodiscard]] const Type& result() const {
    require(out_.size() == 1, "it has one result");
    return out_[0];
  }

  void gives(const Type& type) const {
    if (result() != type) throw Fault(fmt::format("it gives {}, not {}", to_string(type), to_string(result())));
  }

  /// The operand, if there is one, has this type or is a scalar of it.
  void takes(std::size_t index, const Type& type) const {
    if (index >= in_.size() || in_[index] == type || in_[index] == reshaped(type, {})) return;
    throw Fault(fmt::format("operand {} is {}, not {}", index + 1, to_string(in_[index]), to_string(type)));
  }

  [[nodiscard]] std::size_t axis() const {
    const std::int64_t axis = statement_.attributes.axis;
    require(!in_.empty() && axis >= 0 && axis < std::ssize(in_[0].shape), "the operand has no such axis");
    return axis;
  }

  void check_source() const {
    count_operands(0, 0);
    if (op_ == Op::kConst) return void(result());
    if (op_ == Op::kIota) {
      const Type& type = result();
      const std::int64_t start = statement_.attributes.integer;
      require(type.is_integer() && (type.element == DType::kInt32 || type.element == DType::kInt64) &&
                  type.shape.size() == 1,
              "it gives i32 or i64 in one dimension");
      return require(start >= INT32_MIN && start <= INT32_MAX - type.shape[0] + 1, "its values fit 32 bits");
    }
    gives({DType::kInt32});
    require(statement_.attributes.axis >= 0 && statement_.attributes.axis < 3, "the axis is 0, 1 or 2");
  }

  void check_conversion(const Type& to) const {
    count_operands(1, 1);
    const Type& from = in_[0];
    takes(0, reshaped(from, to.shape));
    if (op_ == Op::kBitcast || from.is_pointer || to.is_pointer) {
      const bool mixes_pointer_and_float = (from.is_pointer && to.is_float()) || (to.is_pointer && from.is_float());
      require(from.element_bytes() == to.element_bytes() && from.is_mask() == to.is_mask() && !mixes_pointer_and_float,
              "the two types differ in width");
    }
  }

  void check_elementwise() const {
    const Type& type = result();
    if (op_ == Op::kCast || op_ == Op::kBitcast) return check_conversion(type);
    const bool has_three = op_ == Op::kSelect || op_ == Op::kFma;
    const std::size_t count = has_three ? 3 : is_between(op_, Op::kExp, Op::kNot) ? 1 : 2;
    count_operands(count, count);
    Types due(count, type);
    if (op_ == Op::kSelect) {
      due[0] = mask_type(type.shape);
    } else if (op_ == Op::kOffset) {
      require(type.is_pointer && in_[1].is_integer(), "it takes a pointer and an integer");
      due[1] = reshaped(in_[1], type.shape);
    } else if (is_comparison(op_)) {
      gives(mask_type(type.shape));
      due.assign(2, reshaped(in_[0], type.shape));
    } else if (is_between(op_, Op::kAnd, Op::kMulhi) || op_ == Op::kNot) {
      require(type.is_integer(), "it takes integers");
    } else if (is_between(op_, Op::kPow, Op::kBesselI0) || op_ == Op::kFma) {
      require(type.is_float(), "it takes floats");
    } else {
      require(!type.is_pointer, "it takes no pointers");
    }
    for (std::size_t index = 0; index < count; ++index) takes(index, due[index]);
  }

  void check_access() const {
    count_operands(op_ == Op::kLoad ? 1 : op_ == Op::kCompareExchange ? 3 : 2, 3);
    require(in_[0].is_pointer, "its first operand is a pointer");
    const Shape& shape = op_ == Op::kStore ? in_[0].shape : result().shape;
    const Type value{in_[0].element, false, shape};
    takes(0, reshaped(in_[0], shape));
    takes(1, op_ == Op::kLoad ? mask_type(shape) : value);
    takes(2, op_ == Op::kLoad || op_ == Op::kCompareExchange ? value : mask_type(shape));
    op_ == Op::kStore ? require(out_.empty(), "it has no results") : gives(value);
    if (op_ != Op::kAtomic) return;
    const Op kind = statement_.attributes.kind.value_or(Op::kAtomic);
    require(kind == Op::kAdd || kind == Op::kMin || kind == Op::kMax || kind == Op::kExchange ||
                (is_between(kind, Op::kAnd, Op::kXor) && value.is_integer()),
            "it has no such kind for this type");
  }

  /// `part` is cut from `whole` at the offsets, which start at operand `first`.
  void check_window(const Type& whole, const Type& part, std::size_t first) const {
    const std::size_t rank = whole.shape.size();
    const std::vector<std::int64_t>& strides = statement_.attributes.list;
    count_operands(first + rank, first + rank);
    require(part.has_elements_of(whole) && part.shape.size() == rank && strides.size() == rank,
            "the part and the strides have the tile's rank");
    for (std::size_t at = 0; at < rank; ++at) {
      require(in_[first + at].is_integer() && in_[first + at].is_scalar(), "an offset is a scalar integer");
      require(strides[at] > 0, "a stride is positive");
    }
  }

  void check_permute() const {
    const std::vector<std::int64_t>& order = statement_.attributes.list;
    Shape shape(in_[0].shape.size());
    std::iota(shape.begin(), shape.end(), 0);
    require(std::ranges::is_permutation(order, shape), "the order names each axis once");
    for (std::size_t at = 0; at < order.size(); ++at) shape[at] = in_[0].shape[order[at]];
    gives(reshaped(in_[0], shape));
  }

  void check_broadcast() const {
    const Shape& to = result().shape;
    const auto fits = [](std::int64_t from, std::int64_t size) { return from == 1 || from == size; };
    require(in_[0].is_scalar() || std::ranges::equal(in_[0].shape, to, fits), "only sizes of 1 grow");
    gives(reshaped(in_[0], to));
  }

  /// The second operand's sizes, which are the first one's but along the axis.
  [[nodiscard]] const Shape& sizes_beside_axis() const {
    Shape shape = in_[0].shape;
    if (in_[1].shape.size() == shape.size()) shape[axis()] = in_[1].shape[axis()];
    require(!shape.empty() && shape == in_[1].shape, "the operands differ only along the axis");
    return in_[1].shape;
  }

  void check_dot() const {
    count_operands(2, 3);
    const Shape& a = in_[0].shape;
    const Shape& b = in_[1].shape;
    require(in_[0].has_elements_of(in_[1]) && !in_[0].is_pointer, "the factors have one type");
    require(a.size() == b.size() && (a.size() == 2 || (a.size() == 3 && a[0] == b[0])) && a.back() == b[b.size() - 2],
            "the factors' sizes do not fit");
    Shape shape = a;
    shape.back() = b.back();
    gives({in_[0].is_float() ? DType::kFloat32 : DType::kInt32, false, shape});
    takes(2, result());
  }

  void check_shaped() const {
    const bool has_one = op_ <= Op::kFlip || op_ == Op::kSort;
    count_operands(op_ == Op::kConcat || op_ == Op::kInsert || op_ == Op::kGather ? 2 : 1, has_one ? 1 : SIZE_MAX);
    switch (op_) {
      case Op::kBroadcast:
        return check_broadcast();
      case Op::kReshape:
        require(count_elements(in_[0].shape) == count_elements(result().shape), "the number of elements changes");
        return gives(reshaped(in_[0], result().shape));
      case Op::kPermute:
        return check_permute();
      case Op::kConcat: {
        count_operands(2, 2);
        require(in_[0].has_elements_of(in_[1]), "the operands have one type");
        Shape shape = sizes_beside_axis();
        shape[axis()] += in_[0].shape[axis()];
        return gives(reshaped(in_[0], shape));
      }
      case Op::kSlice:
        return check_window(in_[0], result(), 1);
      case Op::kInsert:
        check_window(in_[0], in_[1], 2);
        return gives(in_[0]);
      case Op::kGather:
        require(in_.size() == 2 && in_[1].is_integer(), "it takes a tile and integers");
        return gives(reshaped(in_[0], sizes_beside_axis()));
      case Op::kHistogram:
        count_operands(1, 2);
        require(in_[0].is_integer() && result().shape.size() == 1, "it counts integers into one dimension");
        takes(1, mask_type(in_[0].shape));
        return gives({DType::kInt32, false, result().shape});
      case Op::kDot:
        return check_dot();
      default:
        (void)axis();
        return gives(in_[0]);
    }
  }

  void check_region(const Region& region, const Types& parameters, const Types& yielded) const {
    require(types_of(kernel_, region.parameters) == parameters, "a region's parameters have the wrong types");
    const Statement& last = region.statements.back();
    require(last.op == Op::kReturn || types_of(kernel_, last.operands) == yielded, "a region yields the wrong types");
  }

  void check_fold() const {
    Shape shape = in_.empty() ? Shape() : in_[0].shape;
    const auto along = static_cast<std::ptrdiff_t>(axis());
    if (op_ == Op::kReduce) shape.erase(shape.begin() + along);
    if (statement_.regions.empty()) {
      count_operands(1, 1);
      const Op kind = statement_.attributes.kind.value_or(op_);
      const bool is_index = op_ == Op::kReduce && (kind == Op::kArgmax || kind == Op::kArgmin);
      const bool is_arithmetic = kind == Op::kAdd || kind == Op::kMul || kind == Op::kMin || kind == Op::kMax;
      require(!in_[0].is_pointer &&
                  (is_index || is_arithmetic || (is_between(kind, Op::kAnd, Op::kXor) && in_[0].is_integer())),
              "it has no such kind for this type");
      return gives({is_index ? DType::kInt32 : in_[0].element, false, shape});
    }
    require(statement_.regions.size() == 1 && out_.size() == in_.size(),
            "it has one region, and a result for each tile");
    Types scalars;
    for (std::size_t at = 0; at < in_.size(); ++at) {
      require(in_[at].shape == in_[0].shape && out_[at] == reshaped(in_[at], shape), "the tiles' sizes do not fit");
      scalars.push_back(reshaped(in_[at], {}));
    }
    Types pairs = scalars;
    pairs.insert(pairs.end(), scalars.begin(), scalars.end());
    check_region(statement_.regions[0], pairs, scalars);
    for_each_statement(statement_.regions[0],
                       [](const Statement& inner) { require(inner.op != Op::kReturn, "its region does not return"); });
  }

  void check_control() const {
    const std::vector<Region>& regions = statement_.regions;
    if (op_ == Op::kIf) {
      require(in_ == Types{mask_type()}, "it takes one scalar i1");
      require(regions.size() == 2 || (regions.size() == 1 && out_.empty()), "it has two regions");
      for (const Region& region : regions) check_region(region, {}, out_);
      return;
    }
    const std::size_t bounds = op_ == Op::kFor ? 3 : 0;
    count_operands(bounds + out_.size(), bounds + out_.size());
    require(types_of(kernel_, initial_values(statement_)) == out_, "the results have the carried values' types");
    require(regions.size() == (op_ == Op::kFor ? 1 : 2), "the number of regions is wrong");
    Types parameters = out_;
    if (op_ == Op::kWhile) {
      check_region(regions[0], parameters, {mask_type()});
    } else {
      require(in_[0].is_integer() && in_[0].is_scalar() && in_[1] == in_[0] && in_[2] == in_[0],
              "the bounds and the step are scalar integers of one type");
      parameters.insert(parameters.begin(), in_[0]);
    }
    check_region(regions.back(), parameters, out_);
  }

  const Kernel& kernel_;
  const Statement& statement_;
  Op op_;
  Types in_;
  Types out_;
};

}  // namespace

std::optional<std::string> find_type_fault(const Kernel& kernel, const Statement& statement) try {
  Verifier(kernel, statement).check();
  return std::nullopt;
} catch (const Fault& fault) {
  return fault.what();
}

std::optional<std::string> find_signature_fault(const Kernel& kernel) {
  for (const ValueId parameter : kernel.body.parameters) {
    if (!kernel.type(parameter).is_scalar()) return "a kernel's parameters are scalars";
  }
  if (!kernel.body.statements.back().operands.empty()) return "a kernel yields nothing";
  return std::nullopt;
}

}  // namespace cairn::tile
