// y[i] = (sum of |x[i]|^p)^(1 / p), for each member of a tensor list. p = inf and -inf give the largest and the
// smallest |x|, and p = 0 counts the elements that are not 0. As in PyTorch, the sum must fit float32.
//
// One launch reduces each core's share to a partial result, and a second combines those. The stream orders the two,
// so no core waits for another, and the result is the same on every run, which an atomic add would not give.
#include <cmath>

#include "common/batch.h"
#include "common/pipeline.h"
#include "ops/foreach_norm/op_kernel/foreach_norm_launch.h"

namespace cann_bench {

enum class NormKind : int32_t { kCount, kOne, kTwo, kGeneral, kLargest, kSmallest };

struct Norm {
  NormKind kind;
  float p;
  float inverse_p;
  float neutral;  ///< The term that changes no total.
};

/// Replaces each element by its term of the total.
__aicore__ inline void to_terms(const Norm& norm, const Tile& x, int32_t count) {
  if (norm.kind == NormKind::kTwo) {
    AscendC::Mul(x, x, x, count);
    return;
  }
  AscendC::Abs(x, x, count);
  if (norm.kind == NormKind::kGeneral) {
    AscendC::Ln(x, x, count);
    AscendC::Muls(x, x, norm.p, count);
    AscendC::Exp(x, x, count);
  } else if (norm.kind == NormKind::kCount) {  // As an integer, any |x| but 0 is at least 1.
    const AscendC::LocalTensor<int32_t> bits = x.ReinterpretCast<int32_t>();
    AscendC::Mins(bits, bits, 1, count);
    AscendC::Cast(x, bits, AscendC::RoundMode::CAST_NONE, count);
  }
}

/// Keeps one total for each position of a tile. Thousands of short sums stay accurate, where one long sum would not.
__aicore__ inline void accumulate(const Norm& norm, const Tile& totals, const Tile& terms, int32_t count) {
  if (norm.kind == NormKind::kLargest) {
    AscendC::Max(totals, totals, terms, count);
  } else if (norm.kind == NormKind::kSmallest) {
    AscendC::Min(totals, totals, terms, count);
  } else {
    AscendC::Add(totals, totals, terms, count);
  }
}

/// Combines `totals` into result[0]. It uses them as its work space too.
__aicore__ inline void reduce(const Norm& norm, const Tile& result, const Tile& totals, int32_t count) {
  if (norm.kind == NormKind::kLargest) {
    AscendC::ReduceMax(result, totals, totals, count);
  } else if (norm.kind == NormKind::kSmallest) {
    AscendC::ReduceMin(result, totals, totals, count);
  } else {
    AscendC::ReduceSum(result, totals, totals, count);
  }
}

__aicore__ inline void take_root(const Norm& norm, const Tile& total) {
  if (norm.kind == NormKind::kTwo) {
    AscendC::Sqrt(total, total, 1);
  } else if (norm.kind == NormKind::kGeneral) {
    AscendC::Ln(total, total, 1);
    AscendC::Muls(total, total, norm.inverse_p, 1);
    AscendC::Exp(total, total, 1);
  }
}

/// The batch's lists are x and y. Core c leaves its result for member i in partials[i * batch.blocks + c].
template <class T>
__global__ __aicore__ __vector__ void norm_partials_kernel(Batch batch, GM_ADDR partials, Norm norm) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, batch.tile_length);
  Scratch scratch(pipe, batch.tile_length);
  TileWriter<float> writer(pipe, 1);
  const Tile totals = scratch.tile();
  for (int32_t i = 0; i < batch.size; ++i) {
    const Member member = batch.members[i];
    const Share share(member.tiling);
    const int32_t total_count = share.first().count > 0 ? share.first().count : 1;
    AscendC::Duplicate(totals, norm.neutral, total_count);
    for (Span span = share.first(); span.count > 0; span = share.after(span)) {
      const Tile x = reader.read(address_in(member, 0), span);
      to_terms(norm, x, span.count);
      accumulate(norm, totals, x, span.count);
      reader.release();
    }
    reduce(norm, writer.acquire(), totals, total_count);
    writer.write(partials, {i * batch.blocks + AscendC::GetBlockIdx(), 1});
  }
}

/// One core for each member.
template <class T>
__global__ __aicore__ __vector__ void norm_finish_kernel(Batch batch, GM_ADDR partials, Norm norm) {
  const int64_t i = AscendC::GetBlockIdx();
  const int32_t count = static_cast<int32_t>(batch.blocks);
  AscendC::TPipe pipe;
  TileReader<float> reader(pipe, count);
  TileWriter<T> writer(pipe, 1);
  const Tile result = writer.acquire();
  reduce(norm, result, reader.read(partials, {i * count, count}), count);
  reader.release();
  take_root(norm, result);
  writer.write(address_in(batch.members[i], 1), {0, 1});
}

static Norm make_norm(double p) {
  NormKind kind = NormKind::kGeneral;
  if (p == 0) kind = NormKind::kCount;
  if (p == 1) kind = NormKind::kOne;
  if (p == 2) kind = NormKind::kTwo;
  if (std::isinf(p)) kind = p > 0 ? NormKind::kLargest : NormKind::kSmallest;
  return {kind, static_cast<float>(p), static_cast<float>(1 / p), kind == NormKind::kSmallest ? INFINITY : 0.0f};
}

int64_t foreach_norm_workspace_count() { return kMostMembers * vector_core_count(); }

void launch_foreach_norm(const std::vector<DeviceTensor>& x, const std::vector<DeviceTensor>& y, DeviceTensor workspace,
                         double p, void* stream) {
  const Norm norm = make_norm(p);
  with_float_type(x[0].dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    constexpr int64_t kUbBytes = kReaderBytes<T> + kScratchBytes + 1;  // The 1 leaves room for the writer.
    for (const Batch& batch : make_batches({x, y}, kUbBytes)) {
      norm_partials_kernel<T><<<batch.blocks, nullptr, stream>>>(batch, workspace.data, norm);
      norm_finish_kernel<T><<<batch.size, nullptr, stream>>>(batch, workspace.data, norm);
    }
  });
}

}  // namespace cann_bench
