#include "eval/vet/answers.h"

#include <gtest/gtest.h>

#include <array>

#include "tensor/convert.h"

namespace cairn::eval::vet {
namespace {

TEST(Answers, AReferenceThatRoundsHasItsErrorsScaledButNotItsTippedTies) {
  constexpr float kStep = 0x1p-7F;  // Of bfloat16, from 1 to 2.
  const std::array exact = {1.0F, 1 + (0.499F * kStep), 1.0F};
  const std::array given = {1.0F, 1 + kStep, 1 + (2 * kStep)};
  std::array<std::uint16_t, 3> bits{};
  write_elements(given, DType::kBFloat16, reinterpret_cast<std::byte*>(bits.data()));
  const TensorView golden{{DType::kFloat32, {3}}, reinterpret_cast<const std::byte*>(exact.data())};
  const TensorView single{{DType::kBFloat16, {3}}, reinterpret_cast<const std::byte*>(bits.data())};

  Answer answer(Tensors{{.view = single}});
  answer.set_to_scaled_error(0, golden, single, 4);
  std::array<float, 3> scaled{};
  read_elements(*answer.outputs[0].view, 0, std::span<float>(scaled));
  EXPECT_EQ(scaled, (std::array{1.0F, 1 + kStep, 1 + (8 * kStep)}));
}

}  // namespace
}  // namespace cairn::eval::vet
