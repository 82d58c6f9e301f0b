// Std::tuple, and the shapes, strides and layouts that are made of it.
#pragma once

#include "cairn/ascendc/traits.h"

namespace AscendC {

namespace Std {

template <size_t kValue>
using Int = integral_constant<size_t, kValue>;

template <>
class tuple<> {};

template <class First, class... Rest>
class tuple<First, Rest...> {
 public:
  constexpr tuple() : first_() {}
  constexpr tuple(const First& first, const Rest&... rest) : first_(first), rest_(rest...) {}

  /// Also assigns through the references of a `tie`.
  template <class... Others>
  constexpr tuple& operator=(const tuple<Others...>& other) {
    first_ = other.first_;
    rest_ = other.rest_;
    return *this;
  }

  /// Cairn's own.
  template <size_t kIndex, class Self>
  static constexpr auto& element(Self& self) {
    if constexpr (kIndex == 0) {
      return self.first_;
    } else {
      return tuple<Rest...>::template element<kIndex - 1>(self.rest_);
    }
  }

 private:
  template <class...>
  friend class tuple;

  First first_;
  tuple<Rest...> rest_;
};

template <class T>
struct is_tuple : false_type {};
template <class... Types>
struct is_tuple<tuple<Types...>> : true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<remove_cv_t<remove_reference_t<T>>>::value;

template <class T>
struct tuple_size;
template <class... Types>
struct tuple_size<tuple<Types...>> : Int<sizeof...(Types)> {};
template <class T>
struct tuple_size<const T> : tuple_size<T> {};
template <class T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t kIndex, class T>
struct tuple_element;
template <size_t kIndex, class... Types>
struct tuple_element<kIndex, tuple<Types...>> {
  using type = __type_pack_element<kIndex, Types...>;
};
template <size_t kIndex, class T>
struct tuple_element<kIndex, const T> : add_const<typename tuple_element<kIndex, T>::type> {};
template <size_t kIndex, class T>
using tuple_element_t = typename tuple_element<kIndex, T>::type;

template <size_t kIndex, class... Types>
constexpr auto& get(tuple<Types...>& elements) {
  return tuple<Types...>::template element<kIndex>(elements);
}
template <size_t kIndex, class... Types>
constexpr auto& get(const tuple<Types...>& elements) {
  return tuple<Types...>::template element<kIndex>(elements);
}

template <class... Types>
constexpr tuple<decay_t<Types>...> make_tuple(Types&&... values) {
  return {values...};
}
template <class... Types>
constexpr tuple<Types&...> tie(Types&... variables) {
  return {variables...};
}
template <class... Types>
constexpr tuple<remove_reference_t<Types>&...> forward_as_tuple(Types&&... values) {
  return {values...};
}

}  // namespace Std

template <class... Sizes>
using Shape = Std::tuple<Sizes...>;
template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Places>
using Coord = Std::tuple<Places...>;

template <class... Sizes>
constexpr Shape<Sizes...> MakeShape(const Sizes&... sizes) {
  return {sizes...};
}
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}
template <class... Places>
constexpr Coord<Places...> MakeCoord(const Places&... places) {
  return {places...};
}

}  // namespace AscendC

namespace cairn::sdk {

/// The product of a shape's sizes, from its axis `kFirst` on.
template <size_t kFirst = 0, class Shape>
constexpr size_t elements_in(const Shape& shape) {
  using namespace AscendC::Std;
  if constexpr (!is_tuple_v<Shape>) {
    return shape;
  } else if constexpr (kFirst == tuple_size_v<Shape>) {
    return 1;
  } else {
    return elements_in(get<kFirst>(shape)) * elements_in<kFirst + 1>(shape);
  }
}

/// A single number stands for the places along several axes, the first of which varies fastest.
template <size_t kFirst = 0, class Coord, class Shape, class Stride>
constexpr size_t index_of(const Coord& coord, const Shape& shape, const Stride& stride) {
  using namespace AscendC::Std;
  if constexpr (!is_tuple_v<Shape>) {
    return static_cast<size_t>(coord) * stride;
  } else if constexpr (kFirst == tuple_size_v<Shape>) {
    return 0;
  } else if constexpr (is_tuple_v<Coord>) {
    return index_of(get<kFirst>(coord), get<kFirst>(shape), get<kFirst>(stride)) +
           index_of<kFirst + 1>(coord, shape, stride);
  } else {
    const size_t size = elements_in(get<kFirst>(shape));
    const size_t own = kFirst + 1 == tuple_size_v<Shape> ? coord : coord % size;
    return index_of(own, get<kFirst>(shape), get<kFirst>(stride)) + index_of<kFirst + 1>(coord / size, shape, stride);
  }
}

}  // namespace cairn::sdk

namespace AscendC {

template <class ShapeType, class StrideType>
struct Layout {
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  constexpr size_t GetSize() const { return cairn::sdk::elements_in(shape_); }

  template <class CoordType>
  constexpr size_t operator()(const CoordType& coord) const {
    return cairn::sdk::index_of(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr size_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return cairn::sdk::index_of(coord, shape, stride);
}
template <class CoordType, class ShapeType, class StrideType>
constexpr size_t Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T, TPosition kPosition, class LayoutType>
constexpr TensorTrait<T, kPosition, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return {layout};
}

template <class T>
struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<Std::remove_cv_t<T>>::value;

template <class T>
struct is_tensorTrait : Std::bool_constant<!Std::is_same_v<PrimT<T>, T>> {};
template <class T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<Std::remove_cv_t<T>>::value;

}  // namespace AscendC
