// Runs a high-level call between a load of its operands and a store of its result.
#pragma once

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "cairn/ascendc/copy.h"
#include "cairn/ascendc/math.h"
#include "cairn/ascendc/sync.h"
#include "support/device.h"
#include "vector/reference.h"

namespace cairn::testing::elementwise {

struct Values {
  Element type = Element::kFloat;
  std::vector<Real> values;

  [[nodiscard]] std::uint32_t bytes() const { return values.size() * element_bits(type) / 8; }
};

/// `count` values of the type, evenly spread.
inline Values random_values(Element type, std::size_t count, double low, double high, std::mt19937_64& random) {
  std::uniform_real_distribution<double> spread(low, high);
  Values made{type, std::vector<Real>(count)};
  for (Real& value : made.values) value = rounded(type, spread(random));
  return made;
}

/// The call's operands: 0 is the result, and the inputs follow.
struct Tensors {
  template <class T>
  [[nodiscard]] AscendC::LocalTensor<T> at(std::size_t index) const {
    return operands.at(index).ReinterpretCast<T>();
  }

  std::vector<AscendC::LocalTensor<std::uint8_t>> operands;
  AscendC::LocalTensor<std::uint8_t> tmp;
};

struct Result {
  Outcome outcome;
  std::vector<Real> values;
};

/// The first operand gives the result's type, size and old values.
inline Result run(const std::vector<Values>& operands, std::uint32_t scratch_bytes,
                  const std::function<void(const Tensors&)>& call) {
  using namespace AscendC;
  std::vector<std::uint8_t> image;
  for (const Values& operand : operands) {
    const std::size_t begin = image.size(), width = element_bits(operand.type);
    image.resize(begin + (operand.bytes() + 31) / 32 * 32);
    for (std::size_t i = 0; i < operand.values.size(); ++i) {
      const std::uint64_t bits = encode(operand.type, operand.values[i]);
      if (width == 4) image[begin + i / 2] |= bits << i % 2 * 4;
      std::memcpy(&image[begin + i * width / 8], &bits, width / 8);
    }
  }
  const DeviceArray<std::uint8_t> memory(image);
  Result result{launch([&] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    Tensors tensors;
    std::uint32_t offset = 0;
    for (const Values& operand : operands) {
      const std::uint32_t whole = (operand.bytes() + 31) / 32 * 32;
      pipe.InitBuffer(buffer, whole);
      DataCopy(buffer.Get<std::uint8_t>(), memory.tensor()[offset], whole);
      tensors.operands.push_back(buffer.Get<std::uint8_t>(operand.bytes()));
      offset += whole;
    }
    pipe.InitBuffer(buffer, scratch_bytes);
    tensors.tmp = buffer.Get<std::uint8_t>();
    PipeBarrier<PIPE_ALL>();
    DataCopy(memory.tensor(), tensors.operands[0], (operands[0].bytes() + 31) / 32 * 32);  // So that its load is read.
    PipeBarrier<PIPE_ALL>();
    call(tensors);
    PipeBarrier<PIPE_ALL>();
    DataCopy(memory.tensor(), tensors.operands[0], (operands[0].bytes() + 31) / 32 * 32);
  })};
  image = memory.to_host();
  for (const auto& finding : emu::events_of<emu::Finding>(take_events())) result.outcome.findings.push_back(finding);
  const std::size_t width = element_bits(operands[0].type) / 8;
  for (std::size_t i = 0; i < operands[0].values.size(); ++i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &image[i * width], width);
    result.values.push_back(decode(operands[0].type, bits));
  }
  return result;
}

inline Values filled(Element type, std::size_t count, Real value = 77) { return {type, std::vector(count, value)}; }

/// Each finding as "error kind: message".
inline std::vector<std::string> findings_of(const Outcome& outcome) {
  std::vector<std::string> lines;
  lines.reserve(outcome.findings.size());
  for (const emu::Finding& finding : outcome.findings) {
    lines.push_back((finding.severity == emu::Severity::kError ? "error " : "warning ") + finding.kind + ": " +
                    finding.message);
  }
  return lines;
}

inline auto only(const std::string& start) { return ::testing::ElementsAre(::testing::StartsWith(start)); }

}  // namespace cairn::testing::elementwise
