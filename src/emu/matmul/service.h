// How a vector core has its cube core work for it.
//
// A request is a function, which travels in a letter on MTE3 and so follows the client's earlier stores. The server
// runs requests one at a time. It answers on FIX, so an answer follows the stores of C.
#pragma once

#include <cstdint>
#include <functional>

#include "emu/mail.h"
#include "emu/matmul/engine.h"

namespace cairn::emu::matmul {

/// The current cube core's.
[[nodiscard]] Engine& engine();
/// The object that this core last computed with synchronously, until its End. Else null.
[[nodiscard]] const void*& unended_object();
/// An ID for a Run.
[[nodiscard]] std::uint64_t next_run_id();

/// The answers that a client can wait for. Each object has its own of the last two.
inline constexpr Channel kDoneChannel = kFirstMatmulChannel + 8;
inline constexpr Channel kFirstWaitChannel = kDoneChannel + 1;
inline constexpr Channel kFirstResultChannel = kFirstWaitChannel + sdk::kMostMatmuls;

struct Request {
  /// Runs on the cube core. It is given the callbacks of that core's build of the object.
  std::function<void(const sdk::MatmulCallbacks& callbacks)> work;
  std::uint8_t object = 0;
  /// With IBShare on both operands, the first vector core asks for both, and the second only says that it is ready.
  bool is_joint = false;
};

// On a vector core.

void open_link(void* system_workspace, Site site);
void close_link(Site site);
void send(Request request, Site site);
/// While an object's result waits in L0C for GetTensorC, the server listens to no other client. These take effect with
/// the next request.
void hold_sums(const void* object);
/// False if the object did not hold them.
bool release_sums(const void* object);
void await_answer(Channel channel, Site site);
/// A place in the system workspace. It is the key's until the key asks for another; one of the same size is the same
/// place if `keeps_place`.
[[nodiscard]] GlobalRef staging_place(const void* key, std::int64_t bytes, bool keeps_place, Site site);

// On a cube core.

/// Returns when all vector cores of the block have closed their links.
void serve(const sdk::MatmulGroup& group, Site site);
void answer(CoreRange clients, Channel channel, Site site);

/// Under enableMixDualMaster: the cube core waits until each of its vector cores has called this too.
void meet(Site site);

}  // namespace cairn::emu::matmul
