// Steps on UB that all kernels here share. A *block* has 32 B: 16 lanes of 16 bits, or 8 of 32. Addresses count bytes.
#pragma once

#include "routines/basics/floats.h"
#include "routines/convolution/geometry.h"

namespace cann_bench::conv {

template <class T>
__aicore__ inline Local<T> ub(uint32_t address) {
  return Local<T>(AscendC::TPosition::VECCALC, address, (kUsableUbBytes - address) / sizeof(T));
}

/// Within UB. The width and the pitches count blocks.
__aicore__ inline void move_rows(uint32_t to, int32_t to_pitch, uint32_t from, int32_t from_pitch, int32_t rows,
                                 int32_t width) {
  const AscendC::DataCopyParams layout(rows, width, from_pitch - width, to_pitch - width);
  AscendC::DataCopy(ub<uint16_t>(to), ub<uint16_t>(from), layout);
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void clear(uint32_t address, int32_t bytes) {
  AscendC::Duplicate(ub<int32_t>(address), 0, bytes >> 2);
  AscendC::PipeBarrier<PIPE_V>();
}

/// From a 16-bit dtype to float.
__aicore__ inline void widen_at(uint32_t to, uint32_t from, DType dtype, int32_t count) {
  widened(ub<uint8_t>(from), dtype, ub<float>(to), count);
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void narrow_at(uint32_t to, uint32_t from, DType dtype, int32_t count) {
  narrow(ub<uint8_t>(to), dtype, ub<float>(from), count);
  AscendC::PipeBarrier<PIPE_V>();
}

/// One side of a transposition: its first row, the bytes from row to row, and the blocks from repeat to repeat.
struct Side {
  uint32_t address;
  uint32_t pitch;
  uint32_t step;
};

template <class Word>
__aicore__ inline void transpose(uint64_t (&to)[kSide], uint32_t to_step, uint64_t (&from)[kSide], uint32_t from_step,
                                 int32_t repeats) {
  // With one repeat, the chip would add the steps to the addresses.
  const AscendC::TransDataTo5HDParams params(false, false, repeats, repeats > 1 ? to_step : 0,
                                             repeats > 1 ? from_step : 0);
  AscendC::TransDataTo5HD<Word>(to, from, params);
  AscendC::PipeBarrier<PIPE_V>();
}

/// Each repeat takes 16 elements from a row for each lane, and gives 16 blocks.
template <class Word>
__aicore__ inline void rows_to_lanes(const Side& blocks, const Side& rows, int32_t repeats) {
  constexpr uint32_t kHalves = sizeof(Word) / 2, kLanes = kSide / kHalves;
  uint64_t to[kSide];
  uint64_t from[kSide];
#pragma unroll
  for (uint32_t i = 0; i < kSide; ++i) {
    from[i] = rows.address + i % kLanes * rows.pitch + i / kLanes * kBlockBytes;
    to[i] = blocks.address + (i % kHalves * kLanes + i / kHalves) * blocks.pitch;
  }
  transpose<Word>(to, blocks.step, from, rows.step, repeats);
}

/// The reverse.
template <class Word>
__aicore__ inline void lanes_to_rows(const Side& rows, const Side& blocks, int32_t repeats) {
  constexpr uint32_t kHalves = sizeof(Word) / 2;
  uint64_t to[kSide];
  uint64_t from[kSide];
#pragma unroll
  for (uint32_t i = 0; i < kSide; ++i) {
    from[i] = blocks.address + i * blocks.pitch;
    to[i] = rows.address + i / kHalves * rows.pitch + i % kHalves * kBlockBytes;
  }
  transpose<Word>(to, rows.step, from, blocks.step, repeats);
}

/// Makes a block of each column of rows that lie end to end. Their length is a multiple of 16.
template <class Word>
__aicore__ inline void interleave_rows(uint32_t to, uint32_t from, uint32_t length) {
  constexpr uint32_t kBytes = sizeof(Word);
  rows_to_lanes<Word>({to, kBlockBytes, kSide}, {from, length * kBytes, kBytes / 2}, length / kSide);
}

}  // namespace cann_bench::conv
