// Synchronisation between pipes, and the scalar unit's cache.
#pragma once

#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/tensor.h"

namespace cairn::sdk {

constexpr uint8_t event_of(pipe_t from, pipe_t to) { return static_cast<uint8_t>(from * 8 + to); }

}  // namespace cairn::sdk

namespace AscendC {

#define CAIRN_EVENT(from, to) from##_##to = cairn::sdk::event_of(PIPE_##from, PIPE_##to)
// Not written with the macro above, which would expand a user's own macro named M or V.
#define CAIRN_EVENTS(a, b) \
  a##_##b = cairn::sdk::event_of(PIPE_##a, PIPE_##b), b##_##a = cairn::sdk::event_of(PIPE_##b, PIPE_##a)
enum class HardEvent : uint8_t {
  CAIRN_EVENTS(MTE2, V),
  CAIRN_EVENTS(MTE3, V),
  CAIRN_EVENTS(MTE2, MTE3),
  CAIRN_EVENTS(S, V),
  CAIRN_EVENTS(S, MTE2),
  CAIRN_EVENTS(S, MTE3),
  CAIRN_EVENTS(MTE1, MTE2),
  CAIRN_EVENTS(MTE1, MTE3),
  CAIRN_EVENTS(MTE1, M),
  CAIRN_EVENTS(MTE1, V),
  CAIRN_EVENTS(MTE2, M),
  CAIRN_EVENTS(M, V),
  CAIRN_EVENTS(FIX, M),
  CAIRN_EVENTS(FIX, MTE1),
  CAIRN_EVENTS(FIX, MTE2),
  CAIRN_EVENTS(FIX, MTE3),
  CAIRN_EVENT(FIX, S),
  CAIRN_EVENT(M, S),
  CAIRN_EVENT(V, V),
  CAIRN_EVENT(FIX, FIX),
  MAX,
};
#undef CAIRN_EVENT
#undef CAIRN_EVENTS

using TEventID = int8_t;

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

}  // namespace AscendC

namespace cairn::sdk {

constexpr Route route_of(AscendC::HardEvent event) {
  return {static_cast<Pipe>(static_cast<int>(event) / 8), static_cast<Pipe>(static_cast<int>(event) % 8)};
}

}  // namespace cairn::sdk

namespace AscendC {

template <HardEvent kEvent>
void SetFlag(int32_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_flag(cairn::sdk::route_of(kEvent).producer, cairn::sdk::route_of(kEvent).consumer, id, site);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::wait_flag(cairn::sdk::route_of(kEvent).producer, cairn::sdk::route_of(kEvent).consumer, id, site);
}

template <pipe_t kPipe>
void PipeBarrier(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::builtins::pipe_barrier(kPipe, site);
}

template <MemDsbT>
void DataSyncBarrier(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::builtins::dsb(DSB_ALL, site);
}

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id, cairn::sdk::Site site = cairn::sdk::Site()) { set_flag(kFrom, kTo, id, site); }
  void WaitFlag(TEventID id, cairn::sdk::Site site = cairn::sdk::Site()) { wait_flag(kFrom, kTo, id, site); }
};

template <class T, CacheLine kLines, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& line, cairn::sdk::Site site = cairn::sdk::Site()) {
  using cairn::sdk::Flush;
  cairn::sdk::flush_data_cache(kLines == CacheLine::ENTIRE_DATA_CACHE ? Flush::kAll : Flush::kLine, line.ref().address,
                               site);
}

template <class T, CacheLine kLines, DcciDst kOf = DcciDst::CACHELINE_UB>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*line*/, cairn::sdk::Site site = cairn::sdk::Site()) {
  using cairn::sdk::Flush;
  constexpr bool kTakesGm = kLines == CacheLine::ENTIRE_DATA_CACHE && kOf != DcciDst::CACHELINE_UB;
  cairn::sdk::flush_data_cache(kTakesGm ? Flush::kAll : Flush::kNothingOfGm, 0, site);
}

// Hints, which change no result. The first two let launches overlap, which the emulator's never do.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}
template <class Offset>
void DataCachePreload(const GlobalTensor<uint64_t>& /*source*/, Offset /*bytes*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
