// Each check has a faulty kernel, caught at its line, and an honest twin.
#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using ::testing::HasSubstr;

class Checks : public ::testing::Test {
 protected:
  int line = 0;
  DeviceArray<float> gm{counting(100)};
};

TEST_F(Checks, AWriteStaysInItsBuffer) {
  const auto kernel = [&](int count) { return launch([&] { AT(line, DataCopy(ub_tensor(64), gm.tensor(), count)); }); };
  EXPECT_OUTCOME(kernel(64), is_clean());
  const Outcome outcome = kernel(72);
  EXPECT_THAT(outcome, has_error("out-of-bounds", line, "DataCopy: dst writes bytes 0 to 287 of a buffer of 256"));
  EXPECT_EQ(outcome.findings.at(0).file, __FILE__);
  EXPECT_EQ(outcome.status, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("of a buffer of 256"));
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
}

TEST_F(Checks, AReadMayPassItsBufferByLessThanARepeat) {
  const auto kernel = [&](int count) { return launch([&] { AT(line, DataCopy(gm.tensor(), ub_tensor(8), count)); }); };
  EXPECT_OUTCOME(kernel(8), is_clean());
  EXPECT_OUTCOME(kernel(64), has_warning("out-of-bounds", line));
  EXPECT_OUTCOME(kernel(72), has_error("out-of-bounds", line));
}

TEST_F(Checks, ScalarIndicesStayInTheBufferAndInUb) {
  const auto kernel = [&](std::uint32_t address, int index) {
    return launch([&] { AT(line, ub_tensor(16, address).SetValue(index, 1)); });
  };
  EXPECT_OUTCOME(kernel(64, 15), is_clean());
  EXPECT_OUTCOME(kernel(64, 16), has_error("out-of-bounds", line, "bytes 64 to 67"));
  EXPECT_OUTCOME(kernel(64, -1), has_error("out-of-bounds", line, "bytes -4 to -1"));
  EXPECT_OUTCOME(kernel(TOTAL_UB_SIZE - 32, 8), has_error("out-of-bounds", line, "leaves the 196608 bytes of UB"));
}

TEST_F(Checks, AWriteStaysInItsAllocation) {
  const auto kernel = [&](std::int64_t offset) {
    return launch([&] { AT(line, DataCopy(gm.tensor()[offset], ub_tensor(8), 8)); });
  };
  EXPECT_OUTCOME(kernel(92), is_clean());
  EXPECT_OUTCOME(kernel(93), has_error("out-of-bounds", line, "writes bytes 372 to 403 of an allocation of 400 in GM"));
  EXPECT_OUTCOME(kernel(-8), has_error("out-of-bounds", line, "bytes -32 to -1"));
  EXPECT_OUTCOME(kernel(1L << 40), has_error("out-of-bounds", line));
}

TEST_F(Checks, AReadMayPassItsAllocationALittleAndGetsPoison) {
  std::int32_t past_end = 0;
  const auto kernel = [&](int count) {
    return launch([&] {
      AT(line, DataCopy(ub_tensor(512), gm.tensor(), count));
      past_end = ub_tensor<std::int32_t>(512)(100);
    });
  };
  EXPECT_OUTCOME(kernel(104), has_warning("out-of-bounds", line, "reads bytes 0 to 415"));
  EXPECT_EQ(past_end, -1);
  EXPECT_OUTCOME(kernel(232), has_error("out-of-bounds", line));
}

TEST_F(Checks, AGlobalTensorNeedsDeviceMemory) {
  float on_host = 0;
  const auto kernel = [&](float* pointer) {
    return launch([&] {
      GlobalTensor<float> tensor;
      tensor.SetGlobalBuffer(pointer);
      AT(line, tensor.GetValue(0));
    });
  };
  EXPECT_OUTCOME(kernel(gm.data()), is_clean());
  EXPECT_OUTCOME(kernel(&on_host), has_error("out-of-bounds", line, "outside every allocation"));
  EXPECT_OUTCOME(kernel(nullptr), has_error("uninitialized-tensor", line));
}

TEST_F(Checks, BuffersComeFromInitBuffer) {
  const auto scratch = [&] { AT(line, TBuf<>().Get<float>().GetValue(0)); };
  EXPECT_OUTCOME(launch(scratch), has_error("uninitialized-tensor", line));
  const auto queue = [&] { AT(line, InQueue().AllocTensor<float>()); };
  EXPECT_OUTCOME(launch(queue), has_error("uninitialized-queue", line));
  const auto pool = [&] {
    TBuf<> buffer;
    AT(line, TBufPool<TPosition::VECCALC>().InitBuffer(buffer, 32));
  };
  EXPECT_OUTCOME(launch(pool), has_error("uninitialized-pool", line));
}

TEST_F(Checks, UbAddressesAreAligned) {
  const auto kernel = [&](int offset) {
    return launch([&] { AT(line, DataCopy(ub_tensor(64)[offset], gm.tensor()[1], 8)); });
  };
  EXPECT_OUTCOME(kernel(8), is_clean());
  EXPECT_OUTCOME(kernel(9), has_error("misaligned", line, "UB address 36"));
}

TEST_F(Checks, ADroppedTailIsOneWarningHoweverOftenItHappens) {
  const auto kernel = [&] {
    for (int i = 0; i < 5; ++i) AT(line, DataCopy(ub_tensor(16, i * 64), gm.tensor(), GetBlockIdx() < 2 ? 8 : 11));
  };
  const Outcome outcome = launch(kernel, 100);
  ASSERT_THAT(outcome, has_warning("unaligned-tail", line, "the last 12 are not copied"));
  EXPECT_EQ(outcome.findings[0].count, 98 * 5);
  EXPECT_EQ(outcome.findings[0].core, 2);
}

TEST_F(Checks, CopyParametersHaveRanges) {
  const auto kernel = [&](std::uint16_t rows, std::uint32_t bytes, std::uint8_t padding) {
    const DataCopyExtParams shape(rows, bytes, 0, 0, 0);
    return launch([&] { AT(line, DataCopyPad(ub_tensor(64), gm.tensor(), shape, {true, 0, padding, 0})); });
  };
  EXPECT_OUTCOME(kernel(2, 4, 8), is_clean());
  EXPECT_OUTCOME(kernel(0, 4, 0), is_clean());
  EXPECT_OUTCOME(kernel(2, 4, 9), has_error("parameter-range", line, "rightPadding is 9, but must be from 0 to 8"));
  EXPECT_OUTCOME(kernel(4096, 4, 0), has_error("counter-overflow", line, "blockCount is 4096"));
  EXPECT_OUTCOME(kernel(1, 6, 0), has_warning("unaligned-length", line));
}

TEST_F(Checks, OverflowNamesEachBuffersShare) {
  int first = 0;
  const auto kernel = [&](int bytes) {
    return launch([&] {
      TPipe pipe;
      InQueue queue;
      TBuf<> scratch;
      AT(first, pipe.InitBuffer(queue, 2, 65530));
      AT(line, pipe.InitBuffer(scratch, bytes));
    });
  };
  EXPECT_OUTCOME(kernel(65536), is_clean());
  EXPECT_EQ(kernel(65536).launch.ub_peak_bytes, 196608);
  const std::string shares = "(line " + std::to_string(first) + ": 2 x 65536; this call: 1 x 65568)";
  EXPECT_OUTCOME(kernel(65537), has_error("ub-overflow", line, "need 196640 bytes, but UB has 196608 " + shares));
}

TEST_F(Checks, APipeHoldsSixtyFourBuffers) {
  const auto kernel = [&](int count) {
    return launch([&] {
      TPipe pipe;
      TBuf<> scratch;
      for (int i = 0; i < count; ++i) AT(line, pipe.InitBuffer(scratch, 32));
    });
  };
  EXPECT_OUTCOME(kernel(64), is_clean());
  EXPECT_OUTCOME(kernel(65), has_error("buffer-count-overflow", line));
}

TEST_F(Checks, OnePipeLivesAtATime) {
  const auto kernel = [&](bool destroy) {
    return launch([&] {
      TPipe first;
      if (destroy) first.Destroy();
      AT(line, TPipe().Reset());
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_OUTCOME(kernel(false), has_warning("second-pipe", line));
}

Outcome with_queue(int buffers, const std::function<void(InQueue&)>& body) {
  return launch([&] {
    TPipe pipe;
    InQueue queue;
    pipe.InitBuffer(queue, buffers, 32);
    body(queue);
  });
}

TEST_F(Checks, AllocatingWithoutFreeingHangs) {
  const auto allocate = [&](int buffers, int count) {
    return with_queue(buffers, [&](InQueue& queue) {
      for (int i = 0; i < count; ++i) AT(line, queue.AllocTensor<float>());
    });
  };
  EXPECT_OUTCOME(allocate(2, 2), has_warning("leak", line, "never freed"));
  EXPECT_OUTCOME(allocate(2, 3), has_error("deadlock", line, "all 2 of the queue's buffers are in use"));
  EXPECT_EQ(allocate(2, 3).status, ACL_ERROR_RT_VECTOR_CORE_TIMEOUT);
  EXPECT_OUTCOME(allocate(9, 8), has_warning("leak", line));
  EXPECT_OUTCOME(allocate(9, 9), has_error("deadlock", line, "8 tensors of this position"));
}

TEST_F(Checks, AQueueIsUsedInOrder) {
  EXPECT_OUTCOME(with_queue(1, [&](InQueue& queue) { AT(line, queue.DeQue<float>()); }), has_error("deadlock", line));
  const auto foreign = [&](InQueue& queue) { AT(line, queue.EnQue(ub_tensor(8, 1024))); };
  EXPECT_OUTCOME(with_queue(1, foreign), has_error("queue-misuse", line));
  const auto too_deep = [&](InQueue& queue) {
    for (int i = 0; i < 2; ++i) AT(line, queue.EnQue(queue.AllocTensor<float>()));
  };
  EXPECT_OUTCOME(with_queue(2, too_deep), has_error("queue-overflow", line, "its depth is 1"));
  const auto free_twice = [&](InQueue& queue) {
    const auto tensor = queue.AllocTensor<float>();
    for (int i = 0; i < 2; ++i) AT(line, queue.FreeTensor(tensor));
  };
  EXPECT_OUTCOME(with_queue(1, free_twice), has_warning("queue-misuse", line, "freed already"));
  const auto skip_dequeue = [&](InQueue& queue) {
    const auto tensor = queue.AllocTensor<float>();
    queue.EnQue(tensor);
    AT(line, queue.FreeTensor(tensor));
  };
  EXPECT_OUTCOME(with_queue(1, skip_dequeue), has_error("queue-misuse", line, "still in the queue"));
}

TEST_F(Checks, ALoopThatStartsWithAWaitNeedsASetBeforeIt) {
  const auto kernel = [&](bool primed) {
    return launch([&] {
      if (primed) SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);
      for (int i = 0; i < 3; ++i) {
        AT(line, WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID1));
        DataCopy(ub_tensor(8), gm.tensor(), 8);
        SetFlag<HardEvent::MTE2_MTE3>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID0);
        DataCopy(gm.tensor()[8], ub_tensor(8), 8);
        SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);
      }
      WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_OUTCOME(kernel(false), has_error("deadlock", line, "waits for ever on MTE3_MTE2 event 1"));
}

TEST_F(Checks, AWaitMayComeJustBeforeItsSetUnlessItHoldsTheScalarUnit) {
  const auto kernel = [&](pipe_t to, bool set) {
    return launch([&] {
      AT(line, wait_flag(PIPE_MTE2, to, EVENT_ID0));
      if (set) set_flag(PIPE_MTE2, to, EVENT_ID0);
    });
  };
  EXPECT_OUTCOME(kernel(PIPE_V, true), is_clean());
  EXPECT_OUTCOME(kernel(PIPE_V, false), has_error("deadlock", line, "nothing sets it"));
  EXPECT_OUTCOME(kernel(PIPE_S, true), has_error("deadlock", line));
}

TEST_F(Checks, FlagsAndModesAreNotLeftOn) {
  const auto set = [&](int id) { return launch([&] { AT(line, SetFlag<HardEvent::V_S>(id)); }); };
  const Outcome leftover = set(0);
  ASSERT_EQ(leftover.findings.size(), 1);
  EXPECT_THAT(emu::format_finding(leftover.findings[0]),
              HasSubstr(std::to_string(line) + ": error: SetFlag: V_S event 0 is still set"));
  const auto twice = [&] {
    for (int i = 0; i < 2; ++i) AT(line, SetFlag<HardEvent::V_S>(0));
    for (int i = 0; i < 2; ++i) WaitFlag<HardEvent::V_S>(0);
  };
  EXPECT_OUTCOME(launch(twice), has_warning("unpaired-flag", line, "still set from line"));
  EXPECT_OUTCOME(set(8), has_error("parameter-range", line));
  EXPECT_OUTCOME(launch([&] { AT(line, SetAtomicAdd<float>()); }), has_warning("leftover-mode", line));
}

TEST_F(Checks, EventIdsRunOut) {
  const auto kernel = [&](bool release) {
    return launch([&] {
      TPipe pipe;
      for (int i = 0; i < 9; ++i) {
        const TEventID id = AT(line, GetTPipePtr()->AllocEventID<HardEvent::V_S>());
        if (release) pipe.ReleaseEventID<HardEvent::V_S>(id);
      }
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_OUTCOME(kernel(false), has_error("event-overflow", line));
}

TEST_F(Checks, EveryBlockMustReachSyncAll) {
  const auto kernel = [&](int blocks, int absent) {
    const auto meet = [&] {
      if (GetBlockIdx() != absent) AT(line, SyncAll());
    };
    return launch(meet, blocks);
  };
  EXPECT_OUTCOME(kernel(48, -1), is_clean());
  EXPECT_OUTCOME(kernel(49, -1), has_error("deadlock", line, "only 48 can arrive: the chip has 48 vector cores"));
  const Outcome outcome = kernel(5, 3);
  ASSERT_THAT(outcome, has_error("deadlock", line, "the others have ended"));
  EXPECT_THAT(emu::format_finding(outcome.findings[0]),
              HasSubstr("note: cores 0-2, 4: waiting here, in SyncAll\n  note: core 3: ended\n"));
}

TEST_F(Checks, ALaunchHasFromOneTo65535Blocks) {
  for (const std::int64_t blocks : {0L, -1L, 65536L, 1L << 32}) {
    const Outcome outcome = AT(line, launch([] {}, blocks));
    EXPECT_THAT(outcome, has_error("parameter-range", line));
    EXPECT_EQ(outcome.status, ACL_ERROR_RT_PARAM_INVALID);
  }
}

TEST_F(Checks, Assertions) {
  const auto on_first_block = [&] { AT(line, ascendc_assert(block_idx == 0)); };
  EXPECT_OUTCOME(launch(on_first_block), is_clean());
  EXPECT_OUTCOME(launch(on_first_block, 2), has_error("assertion", line, "block_idx"));
  EXPECT_OUTCOME(launch([&] { AT(line, ASSERT(block_num == 2)); }), has_warning("assertion", line));
  EXPECT_OUTCOME(launch([&] { AT(line, Trap()); }), has_error("assertion", line));
}

TEST_F(Checks, WhatCairnLacksIsNoFinding) {
  const Outcome outcome = launch([&] {
    TPipe pipe;
    TQue<TPosition::CO2, 1> queue;
    AT(line, pipe.InitBuffer(queue, 1, 32));
  });
  EXPECT_THAT(outcome.unsupported,
              ::testing::ElementsAre(emu::UnsupportedEvent("a buffer in GM, as of TPosition::CO2", __FILE__, line)));
  EXPECT_TRUE(outcome.findings.empty());
  EXPECT_FALSE(outcome.launch.completed);
  EXPECT_EQ(outcome.status, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

TEST_F(Checks, RawPointersAreCaughtAtTheLastKnownLine) {
  const auto kernel = [&](std::int64_t index) {
    const auto poke = [&] {
      AT(line, PipeBarrier<PIPE_V>());
      if (GetBlockIdx() == 2) gm.data()[index] = 1;
    };
    return launch(poke, 4);
  };
  EXPECT_OUTCOME(kernel(100000), has_error("out-of-bounds", line,
                                           "after this PipeBarrier, the kernel followed a pointer "
                                           "to byte 400000 of an allocation of 400"));
  EXPECT_THAT(kernel(100).findings.at(0).message, HasSubstr("past the end of an allocation of 400 bytes"));
  EXPECT_OUTCOME(kernel(99), is_clean());
}

int recurse(int depth) {
  volatile char frame[1024] = {};
  return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

TEST_F(Checks, CrashesAreFindings) {
  const auto kernel = [&](int depth) { return AT(line, launch([&] { recurse(depth); })); };
  EXPECT_OUTCOME(kernel(10), is_clean());
  EXPECT_OUTCOME(kernel(1000000), has_error("stack-overflow", line, "before its first call"));
#ifdef __x86_64__  // Other processors do not trap.
  const auto divide = [&] { return AT(line, launch([] { recurse(static_cast<int>(block_num / block_idx)); })); };
  EXPECT_OUTCOME(divide(), has_error("division-by-zero", line));
#endif
}

TEST_F(Checks, TheHostsLackOfMemoryIsNotTheKernelsFault) {
  EXPECT_OUTCOME(AT(line, launch([] { throw std::range_error("mine"); })), has_error("exception", line, "mine"));
  EXPECT_EXIT(launch([] { throw std::bad_alloc(); }), ::testing::ExitedWithCode(4), "The host ran out of memory");
  EXPECT_EQ(emu::events_of<emu::FatalEvent>(take_events()).size(), 1);
}

TEST_F(Checks, HostAndDeviceCallsStayOnTheirSides) {
  EXPECT_OUTCOME(AT(line, launch([] { aclrtSynchronizeDevice(); })), has_error("host-call", line));
  EXPECT_EXIT(PipeBarrier<PIPE_V>(), ::testing::KilledBySignal(SIGABRT), "");
  EXPECT_EQ(emu::events_of<emu::Finding>(take_events()).at(0).message, "PipeBarrier was called from host code");
}

TEST_F(Checks, HostCodeCannotReadDeviceMemory) {
  EXPECT_EXIT(std::exit(static_cast<int>(gm.data()[3])), ::testing::KilledBySignal(SIGSEGV), "");
  const auto findings = emu::events_of<emu::Finding>(take_events());
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].message, "host code touched device memory: byte 12 of an allocation of 400");
}

TEST_F(Checks, OtherCrashesGoToTheEarlierHandler) {
  const auto crash = [] {
    signal(SIGSEGV, [](int) { _exit(7); });
    launch([] {});
    *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
  };
  EXPECT_EXIT(crash(), ::testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace cairn::testing
