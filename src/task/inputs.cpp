#include "task/inputs.h"

#include <fmt/core.h>
#include <sodium.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "task/draw.h"
#include "task/value_range.h"
#include "tensor/float16.h"

namespace cairn::task {
namespace {

/// One thread's share at a time. The pages that the system zeroes for it are still in cache when they are written.
constexpr std::size_t kChunkBytes = 512 * kKiB;

std::size_t chunk_count(std::span<std::byte> bytes) { return (bytes.size() + kChunkBytes - 1) / kChunkBytes; }

std::span<std::byte> chunk_at(std::span<std::byte> bytes, std::size_t index) {
  return bytes.subspan(index * kChunkBytes, std::min(kChunkBytes, bytes.size() - index * kChunkBytes));
}

/// Maps fresh pages in one call in place of one fault each. Where that fails, writing maps them.
void prefault([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef MADV_POPULATE_WRITE
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(bytes.data()) % ::getpagesize();
  ::madvise(bytes.data() - into_page, bytes.size() + into_page, MADV_POPULATE_WRITE);
#endif
}

std::uint64_t float_bits(double value, DType dtype) {
  if (dtype == DType::kFloat64) return std::bit_cast<std::uint64_t>(value);
  const auto narrow = static_cast<float>(value);
  if (dtype == DType::kFloat32) return std::bit_cast<std::uint32_t>(narrow);
  return dtype == DType::kFloat16 ? half_from_float(narrow) : bfloat16_from_float(narrow);
}

void fill(std::span<std::byte> bytes, DType dtype, std::uint64_t bits) {
  std::array<std::byte, 4 * kKiB> pattern{};
  const std::size_t width = element_bytes(dtype);
  for (std::size_t at = 0; at < pattern.size(); at += width) std::memcpy(&pattern[at], &bits, width);
  parallel_for(chunk_count(bytes), [&](std::size_t index) {
    const std::span<std::byte> chunk = chunk_at(bytes, index);
    prefault(chunk);
    for (std::size_t at = 0; at < chunk.size(); at += pattern.size()) {
      std::memcpy(&chunk[at], pattern.data(), std::min(pattern.size(), chunk.size() - at));
    }
  });
}

/// The stream of words is serial, but skipping it is the small part of the work. So a thread takes a copy of the
/// generator, moves the shared one past its chunk, and then faults pages in and converts beside the others.
void run(const Draw& draw, Mt19937& generator, std::span<std::byte> bytes) {
  const std::size_t width = element_bytes(draw.dtype);
  const std::size_t chunks = chunk_count(bytes);
  const bool alone = chunks == 1 || thread_count() == 1;
  std::mutex turn;
  std::size_t next = 0;
  parallel_for(chunks, [&](std::size_t /*unordered*/) {
    std::unique_lock lock(turn);
    const std::span<std::byte> chunk = chunk_at(bytes, next++);
    Mt19937 own = generator;
    if (!alone) generator.discard(chunk.size() / width * draw.words_per_element());
    lock.unlock();
    prefault(chunk);
    draw_elements(draw, alone ? generator : own, chunk.size() / width, chunk.data());
  });
}

void generate_uniform(const ValueRange& range, DType dtype, Mt19937& generator, std::span<std::byte> bytes) {
  if (range.low == range.high) return fill(bytes, dtype, float_bits(range.low, dtype));
  const double largest = largest_finite(dtype);
  const double low = std::clamp(range.low, -largest, largest);
  run({Draw::Kind::kUniform, dtype, low, std::clamp(range.high, -largest, largest) - low, largest}, generator, bytes);
}

void generate_integers(const ValueRange& range, DType dtype, Mt19937& generator, std::span<std::byte> bytes) {
  const auto first = static_cast<std::uint64_t>(range.integer_low);
  const auto choices = static_cast<std::uint64_t>(range.integer_high - range.integer_low + 1);
  if (choices == 1) {
    // Bounds such as [0.2, 0.7] leave one integer, but still use up words.
    if (range.low != range.high && dtype != DType::kBool) generator.discard(bytes.size() / element_bytes(dtype));
    return fill(bytes, dtype, first);
  }
  run({.kind = Draw::Kind::kInteger, .dtype = dtype, .first = first, .choices = choices}, generator, bytes);
}

void generate_tensor(const InputTensor& tensor, Mt19937& generator, std::span<std::byte> bytes) {
  using Kind = ValueRange::Kind;
  const DType dtype = tensor.type.dtype;
  const Kind kind = tensor.range.kind;
  if (kind == Kind::kInteger) return generate_integers(tensor.range, dtype, generator, bytes);
  if (kind == Kind::kUniform) return generate_uniform(tensor.range, dtype, generator, bytes);
  run({Draw::Kind::kUnit, dtype}, generator, bytes);
  if (kind == Kind::kNans) run({Draw::Kind::kNanHalf, dtype}, generator, bytes);
  if (kind == Kind::kInfinities) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const std::size_t end_bytes = std::max<std::size_t>(1, tensor.type.elements() / 20) * element_bytes(dtype);
    fill(bytes.first(end_bytes), dtype, float_bits(-kInfinity, dtype));
    fill(bytes.last(end_bytes), dtype, float_bits(kInfinity, dtype));
  }
}

}  // namespace

std::uint32_t case_seed(const Task& task, const Case& of, std::int64_t eval_seed) {
  const std::string name = fmt::format("{}_{}", task.rel_path, of.id);
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(name.data()), name.size());
  std::uint64_t leading = 0;
  for (std::size_t i = 0; i < sizeof(leading); ++i) leading = leading << 8 | hash[i];
  const std::uint64_t offset = of.is_hidden ? of.seed_offset : static_cast<std::uint64_t>(eval_seed);
  return (leading + offset) % (std::uint64_t{1} << 31);
}

void generate_inputs(const Case& of, std::uint32_t seed, std::span<const std::span<std::byte>> buffers) {
  if (!of.unsupported.empty()) throw NotSupportedError(of.unsupported);
  const std::vector<InputTensor> tensors = of.tensors();
  const auto fits = [](const InputTensor& tensor, std::span<std::byte> bytes) {
    return bytes.size() == tensor.type.bytes();
  };
  if (!std::ranges::equal(tensors, buffers, fits)) {
    throw InternalError(fmt::format("the buffers do not fit the inputs of case {}", of.id));
  }
  Mt19937 generator(seed);
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    if (!buffers[i].empty()) generate_tensor(tensors[i], generator, buffers[i]);
  }
}

}  // namespace cairn::task
