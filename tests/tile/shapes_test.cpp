// Rearrangements, folds and products on random shapes, against loops over single elements.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "tile/harness.h"

namespace cairn::testing {
namespace {

using ::testing::ElementsAre;

constexpr int kRounds = 40;

std::vector<float> tabulate(const Sizes& sizes, const std::function<float(Sizes)>& element) {
  std::vector<float> values(product(sizes));
  for (std::int64_t at = 0; at < std::ssize(values); ++at) values[at] = element(unravel(at, sizes));
  return values;
}

class TileShapes : public ::testing::Test {
 protected:
  void draw() {
    sizes = dice.sizes(dice.between(1, 3), dice.between(0, 3) == 0 ? 21 : 6);
    axis = dice.between(0, std::ssize(sizes) - 1);
    a = dice.tile("f32", sizes, -9, 9);
  }
  [[nodiscard]] float at(const Sizes& index) const { return a.values[ravel(index, sizes)]; }
  /// The elements along the axis that pass through `index`.
  [[nodiscard]] std::vector<float> line(Sizes index) const {
    std::vector<float> values;
    for (index[axis] = 0; index[axis] < sizes[axis]; ++index[axis]) values.push_back(at(index));
    return values;
  }
  [[nodiscard]] std::vector<float> run(const std::string& operation, const Sizes& to) const {
    return apply<float>(fmt::format("{} axis={}", operation, axis), a, a, "f32", to);
  }

  Dice dice{5};
  Sizes sizes;
  std::int64_t axis = 0;
  Operand<float> a;
};

TEST_F(TileShapes, PermutesFlipsAndBroadcasts) {
  for (int round = 0; round < kRounds; ++round) {
    draw();
    Sizes order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::int64_t turns = dice.between(0, 5); turns > 0; --turns) std::ranges::next_permutation(order);
    Sizes turned;
    for (const std::int64_t from : order) turned.push_back(sizes[from]);
    EXPECT_EQ(run(fmt::format("permute %a order=[{}]", fmt::join(order, ",")), turned),
              tabulate(turned, [&](const Sizes& to) {
                Sizes from(to.size());
                for (std::size_t each = 0; each < to.size(); ++each) from[order[each]] = to[each];
                return at(from);
              }));
    EXPECT_EQ(run("flip %a", sizes),
              tabulate(sizes, [&](const Sizes& index) { return line(index)[sizes[axis] - 1 - index[axis]]; }));
    Sizes wide = sizes;
    std::ranges::replace(wide, 1, 3);
    EXPECT_EQ(run("broadcast %a", wide), tabulate(wide, [&](Sizes index) {
                std::ranges::transform(index, sizes, index.begin(), std::modulus());
                return at(index);
              }));
  }
}

TEST_F(TileShapes, JoinsGathersAndSlices) {
  for (int round = 0; round < kRounds; ++round) {
    draw();
    Sizes other = sizes;
    other[axis] = dice.between(1, 5);
    Sizes both = sizes;
    both[axis] += other[axis];
    const Operand<float> b = dice.tile("f32", other, 10, 99);
    EXPECT_EQ(apply<float>(fmt::format("concat %a, %b axis={}", axis), a, b, "f32", both),
              tabulate(both, [&](Sizes index) {
                if (index[axis] < sizes[axis]) return at(index);
                index[axis] -= sizes[axis];
                return b.values[ravel(index, other)];
              }));
    const auto picks = dice.tile<std::int64_t>("i64", other, 0, sizes[axis] - 1);
    EXPECT_EQ(apply<float>(fmt::format("gather %a, %b axis={}", axis), a, picks, "f32", other),
              tabulate(other, [&](const Sizes& index) { return line(index)[picks.values[ravel(index, other)]]; }));

    Sizes first(sizes.size());
    Sizes part(sizes.size());
    const Sizes strides = dice.sizes(sizes.size(), 2);
    std::string constants;
    std::string window;
    for (std::size_t each = 0; each < sizes.size(); ++each) {
      first[each] = dice.between(0, sizes[each] - 1);
      part[each] = dice.between(1, (sizes[each] - first[each] + strides[each] - 1) / strides[each]);
      constants += fmt::format("%o{}: i32 = const value={}\n", each, first[each]);
      window += fmt::format(", %o{}", each);
    }
    window += fmt::format(" strides=[{}]", fmt::join(strides, ","));
    const Operand<float> patch = dice.tile("f32", part, 10, 99);
    std::vector<float> patched = a.values;
    const std::vector<float> cut = tabulate(part, [&](Sizes index) {
      const float replacement = patch.values[ravel(index, part)];
      for (std::size_t each = 0; each < index.size(); ++each) index[each] = first[each] + index[each] * strides[each];
      return std::exchange(patched[ravel(index, sizes)], replacement);
    });
    EXPECT_EQ(compute<float>(a, patch, fmt::format("{}%r: {} = slice %a{}", constants, type_text("f32", part), window),
                             "f32", part),
              cut);
    EXPECT_EQ(
        compute<float>(a, patch, fmt::format("{}%r: {} = insert %a, %b{}", constants, type_text("f32", sizes), window),
                       "f32", sizes),
        patched);
  }
}

TEST_F(TileShapes, ReducesScansAndSorts) {
  for (int round = 0; round < kRounds; ++round) {
    draw();
    Sizes less = sizes;
    less.erase(less.begin() + axis);
    const auto of_lines = [&](const std::function<float(std::vector<float>)>& fold) {
      return tabulate(less, [&](Sizes index) {
        index.insert(index.begin() + axis, 0);
        return fold(line(index));
      });
    };
    EXPECT_EQ(run("reduce %a kind=add", less), of_lines([](auto all) { return std::reduce(all.begin(), all.end()); }));
    EXPECT_EQ(run("reduce %a kind=min", less), of_lines([](auto all) { return std::ranges::min(all); }));
    const auto indices = apply<std::int32_t>(fmt::format("reduce %a kind=argmax axis={}", axis), a, a, "i32", less);
    EXPECT_EQ(std::vector<float>(indices.begin(), indices.end()),
              of_lines([](auto all) { return static_cast<float>(std::ranges::max_element(all) - all.begin()); }));
    const std::string subtract =
        fmt::format("%r: {} = reduce %a axis={} (%p: f32, %q: f32) {{\n%s: f32 = sub %p, %q\nyield %s\n}}",
                    type_text("f32", less), axis);
    EXPECT_EQ(compute<float>(a, a, subtract, "f32", less),
              of_lines([](auto all) { return all[0] - std::reduce(all.begin() + 1, all.end()); }));
    EXPECT_EQ(run("scan %a kind=add reverse=1", sizes), tabulate(sizes, [&](const Sizes& index) {
                const std::vector<float> all = line(index);
                return std::reduce(all.begin() + index[axis], all.end());
              }));
    EXPECT_EQ(run("sort %a descending=1", sizes), tabulate(sizes, [&](const Sizes& index) {
                std::vector<float> all = line(index);
                std::ranges::sort(all, std::greater());
                return all[index[axis]];
              }));
  }
}

TEST_F(TileShapes, ReductionsIgnoreNanUnlessAsked) {
  a = {"f32", {4}, {1, NAN, 7, 7}};
  EXPECT_THAT(run("reduce %a kind=max", {}), ElementsAre(7));
  EXPECT_THAT(run("reduce %a kind=max nan=propagate", {}), ElementsAre(::testing::IsNan()));
  EXPECT_THAT(apply<std::int32_t>("reduce %a kind=argmax ties=last", a, a, "i32", {}), ElementsAre(3));
  EXPECT_THAT(apply<std::int32_t>("reduce %a kind=argmax nan=propagate", a, a, "i32", {}), ElementsAre(1));
}

TEST_F(TileShapes, CountsValues) {
  const Operand<std::int32_t> values{"i32", {6}, {0, 2, 2, -1, 3, 2}};
  const Operand<std::uint8_t> mask{"i1", {6}, {1, 1, 0, 1, 1, 1}};
  EXPECT_THAT(apply<std::int32_t>("histogram %a, %b", values, mask, "i32", {3}), ElementsAre(1, 0, 2));
}

TEST_F(TileShapes, MultipliesMatricesOfAnySize) {
  for (int round = 0; round < kRounds; ++round) {
    const std::int64_t batch = dice.between(1, 2);
    const std::int64_t depth = dice.between(1, 40);
    const Sizes to = {batch, dice.between(1, 15), dice.between(1, 70)};
    const auto left = dice.tile<std::int8_t>("i8", {batch, to[1], depth}, -128, 127);
    const auto right = dice.tile<std::int8_t>("i8", {batch, depth, to[2]}, -128, 127);
    const std::vector<float> expected = tabulate(to, [&](const Sizes& index) {
      int sum = 3;
      for (std::int64_t k = 0; k < depth; ++k) {
        sum += left.values[ravel({index[0], index[1], k}, left.sizes)] *
               right.values[ravel({index[0], k, index[2]}, right.sizes)];
      }
      return static_cast<float>(sum);
    });
    const std::string integers = fmt::format("%c: i32 = const value=3\n%d: {} = dot %a, %b, %c\n%r: {} = cast %d",
                                             type_text("i32", to), type_text("f32", to));
    EXPECT_EQ(compute<float>(left, right, integers, "f32", to), expected);
    const std::string halves = fmt::format(
        "%x: {0} = cast %a\n%y: {1} = cast %b\n%c: f32 = const value=3\n%d: {2} = dot %x, %y\n%r: {2} = add %c, %d",
        type_text("f16", left.sizes), type_text("f16", right.sizes), type_text("f32", to));
    EXPECT_EQ(compute<float>(left, right, halves, "f32", to), expected);
  }
}

}  // namespace
}  // namespace cairn::testing
