// The host's side: ACL, the platform API, the framework's copies, and the event records.
#include <array>

#include "emu/kernels.h"
#include "tiling/platform/platform_ascendc.h"

namespace cairn::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Acl, DescribesTheChip) {
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B2");
  std::int64_t cores = 0;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(cores, 48);
  EXPECT_EQ(aclrtSetDevice(1), ACL_ERROR_RT_INVALID_DEVICEID);
  const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
  std::uint64_t ub_bytes = 0;
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  EXPECT_EQ(ub_bytes, 196352);
  EXPECT_EQ(platform->GetCoreNumAic(), 24);
}

TEST(Acl, FreshMemoryIsPoisonAroundWhatIsWritten) {
  const DeviceArray<std::uint8_t> bytes((9 << 20) + 3);
  EXPECT_EQ(aclrtMemset(bytes.data() + 1, bytes.size(), 7, bytes.size() - 2), ACL_SUCCESS);
  std::vector<std::uint8_t> expected(bytes.size(), 7);
  expected.front() = expected.back() = 0xFF;
  EXPECT_TRUE(bytes.to_host() == expected);
}

/// The device reads its settings once, so each is tried in a new process.
TEST(Acl, TheEnvironmentChoosesTheChipAndFreshMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto start_with = [](const char* variable, const char* value) {
    setenv(variable, value, 1);
    std::cerr << aclrtGetSocName() << " holds " << DeviceArray<int>(1).to_host()[0];
    _exit(0);
  };
  using ::testing::ExitedWithCode;
  EXPECT_EXIT(start_with("CAIRN_CHIP", "910b4"), ExitedWithCode(0), "Ascend910B4 holds -1");
  EXPECT_EXIT(start_with("CAIRN_FRESH_GM", "zero"), ExitedWithCode(0), "Ascend910B2 holds 0");
  EXPECT_EXIT(start_with("CAIRN_CHIP", "950"), ExitedWithCode(2), "There is no chip \"950\"");
  EXPECT_EXIT(start_with("CAIRN_FRESH_GM", "1"), ExitedWithCode(2), "must be poison, undefined-zero or zero");
}

TEST(Acl, CopiesAreReportedAndThoseOnTheDeviceTimed) {
  take_events();
  const DeviceArray<int> first(counting<int>(10));
  const DeviceArray<int> second(10);
  EXPECT_EQ(aclrtMemcpy(second.data(), 40, first.data(), 40, ACL_MEMCPY_DEVICE_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(second.to_host(), counting<int>(10));
  const auto events = take_events();
  using enum emu::CopyDirection;
  EXPECT_THAT(emu::events_of<emu::CopyEvent>(events),
              ElementsAre(emu::CopyEvent{kHostToDevice, 40}, emu::CopyEvent{kDeviceToDevice, 40},
                          emu::CopyEvent{kDeviceToHost, 40}));
  const emu::LaunchEvent copy = emu::events_of<emu::LaunchEvent>(events).at(0);
  EXPECT_TRUE(copy.builtin && copy.completed);
  EXPECT_GT(copy.time_us, 1);
}

TEST(Acl, CopiesRowsWithTheirPitches) {
  const std::vector<std::uint8_t> rows = {1, 2, 0, 3, 4, 0};
  DeviceArray<std::uint8_t> device(std::vector<std::uint8_t>(8, 9));
  EXPECT_EQ(aclrtMemcpy2d(device.data(), 4, rows.data(), 3, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_THAT(device.to_host(), ::testing::ElementsAre(1, 2, 9, 9, 3, 4, 9, 9));
  EXPECT_EQ(aclrtMemcpy2d(device.data(), 1, rows.data(), 3, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE), ACL_ERROR_INVALID_PARAM);
}

TEST(Acl, RowsCopiedOnTheDeviceAreOneLaunch) {
  const DeviceArray<std::uint8_t> from(counting<std::uint8_t>(9));
  const DeviceArray<std::uint8_t> to(6);
  take_events();
  EXPECT_EQ(aclrtMemcpy2d(to.data(), 2, from.data(), 3, 2, 3, ACL_MEMCPY_DEVICE_TO_DEVICE), ACL_SUCCESS);
  const auto launches = emu::events_of<emu::LaunchEvent>(take_events());
  ASSERT_EQ(launches.size(), 1);
  EXPECT_EQ(launches[0].gm_written_bytes, 6);
  EXPECT_THAT(to.to_host(), ElementsAre(0, 1, 3, 4, 6, 7));
  EXPECT_EQ(aclrtMemcpy2d(to.data(), 2, from.data(), 3, 2, 4, ACL_MEMCPY_DEVICE_TO_DEVICE), ACL_ERROR_INVALID_PARAM);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("aclrtMemcpy2d: the source is bytes 9 to 10 of an allocation of 9"));
}

TEST(Acl, TheAddressForCrossCoreFlagsIsNotNull) {
  void* address = nullptr;
  EXPECT_EQ(aclrtGetHardwareSyncAddr(&address), ACL_SUCCESS);
  EXPECT_NE(address, nullptr);
}

TEST(Acl, RefusesCopiesThatLeaveTheirMemory) {
  std::array<char, 64> host{};
  void* device = nullptr;
  ASSERT_EQ(aclrtMalloc(&device, 40, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(host.data(), 8, device, 9, ACL_MEMCPY_DEVICE_TO_HOST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMemcpy(device, 64, host.data(), 41, ACL_MEMCPY_HOST_TO_DEVICE), ACL_ERROR_INVALID_PARAM);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("the destination is bytes 0 to 40 of an allocation of 40"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_EQ(aclrtFree(device), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemcpy(host.data(), 64, device, 40, ACL_MEMCPY_DEVICE_TO_HOST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtFree(device), ACL_ERROR_INVALID_PARAM);
}

TEST(Acl, MemoryIsCountedAgainstTheChips) {
  const DeviceArray<char> held(1000);
  std::size_t free_bytes = 0, total_bytes = 0;
  EXPECT_EQ(aclrtGetMemInfo(ACL_HBM_MEM, &free_bytes, &total_bytes), ACL_SUCCESS);
  EXPECT_EQ(total_bytes - free_bytes, 1000);
  take_events();
  void* pointer = nullptr;
  EXPECT_EQ(aclrtMalloc(&pointer, free_bytes + 1, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_THAT(take_events(), ElementsAre(emu::Event(emu::OutOfMemoryEvent{free_bytes + 1, emu::MemoryLimit::kChip})));
}

TEST(Acl, EventsMeasureModelledTime) {
  aclrtEvent start = nullptr, end = nullptr;
  aclrtCreateEvent(&start);
  aclrtCreateEvent(&end);
  aclrtRecordEvent(start, nullptr);
  const double launch_us = launch([] {}).launch.time_us;
  float ms = 0;
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  aclrtRecordEvent(end, nullptr);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, start, end), ACL_SUCCESS);
  EXPECT_NEAR(ms * 1000, launch_us, 1e-5);
}

TEST(TensorCopy, FollowsAnyStrides) {
  std::mt19937 random(11);
  const DeviceArray<std::int32_t> source(counting<std::int32_t>(40000));
  for (int round = 0; round < 50; ++round) {
    std::array<std::int64_t, 3> sizes{}, from_strides{}, to_strides{}, order{0, 1, 2};
    std::shuffle(order.begin(), order.end(), random);
    std::int64_t extent = 1;
    for (const std::int64_t axis : order) {
      sizes[axis] = 1 + random() % (axis == 1 ? 700 : 4);
      to_strides[axis] = extent * (1 + random() % 2);
      from_strides[axis] = random() % 2 == 0 ? to_strides[axis] % 50 : random() % 50;
      extent = to_strides[axis] * sizes[axis];
    }
    std::vector<std::int64_t> expected(extent, -1);
    for (std::int64_t i = 0; i < sizes[0] * sizes[1] * sizes[2]; ++i) {
      const std::array index = {i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]};
      expected[std::inner_product(index.begin(), index.end(), to_strides.begin(), 0L)] =
          std::inner_product(index.begin(), index.end(), from_strides.begin(), 0L);
    }
    const CairnTensor from{source.data(), "int32", 3, sizes.data(), from_strides.data()};
    const auto copy_as = [&]<class T>(T, const char* dtype) {
      const DeviceArray<T> target(extent);
      const CairnTensor to{target.data(), dtype, 3, sizes.data(), to_strides.data()};
      EXPECT_EQ(cairnCopyTensor(&to, &from), ACL_SUCCESS);
      const std::vector<T> result = target.to_host();
      EXPECT_TRUE(std::equal(result.begin(), result.end(), expected.begin())) << "round " << round;
    };
    round % 2 == 0 ? copy_as(std::int32_t(), "int32") : copy_as(std::int64_t(), "int64");
  }
}

template <class To, class From>
std::vector<To> converted(const char* to_type, const char* from_type, const std::vector<From>& values) {
  const DeviceArray<From> source(values);
  const DeviceArray<To> target(values.size());
  const std::int64_t size = std::ssize(values), stride = 1;
  const CairnTensor from{source.data(), from_type, 1, &size, &stride}, to{target.data(), to_type, 1, &size, &stride};
  EXPECT_EQ(cairnCopyTensor(&to, &from), ACL_SUCCESS);
  return target.to_host();
}

TEST(TensorCopy, ConvertsAsPyTorchDoes) {
  const std::vector<float> values = {-1.75F, 0, 257, 70000};
  EXPECT_THAT(converted<std::int16_t>("int16", "float32", values), ElementsAre(-1, 0, 257, 4464));
  EXPECT_THAT(converted<std::uint8_t>("bool", "float32", values), ElementsAre(1, 0, 1, 1));
  EXPECT_THAT(converted<std::uint16_t>("float16", "float32", values), ElementsAre(0xBF00, 0, 0x5C04, 0x7C00));
  EXPECT_THAT(converted<std::uint16_t>("bfloat16", "float32", values), ElementsAre(0xBFE0, 0, 0x4380, 0x4789));
  EXPECT_THAT(converted<double>("float64", "float16", std::vector<std::uint16_t>{0xBF00}), ElementsAre(-1.75));
}

TEST(TensorCopy, FillsAndStaysInBounds) {
  const DeviceArray<float> target(600000);
  const float value = 2.5F;
  std::int64_t size = 600000;
  const std::int64_t stride = 1;
  const CairnTensor to{target.data(), "float32", 1, &size, &stride};
  EXPECT_EQ(cairnFillTensor(&to, &value), ACL_SUCCESS);
  EXPECT_TRUE(target.to_host() == std::vector<float>(size, value));
  ++size;
  EXPECT_EQ(cairnFillTensor(&to, &value), ACL_ERROR_INVALID_PARAM);
}

const emu::Finding kFinding{"misaligned", emu::Severity::kWarning,  "a \"b\".cpp", 12, "k<int>", 3, "é", "Pad it.", 5,
                            "Align.",     {{"c.h", 7, "made here"}}};

TEST(Events, AreWrittenAsDocumented) {
  EXPECT_EQ(emu::event_to_json(kFinding),
            R"({"event":"finding","kind":"misaligned","severity":"warning","file":"a \"b\".cpp","line":12,)"
            R"("kernel":"k<int>","core":3,"message":"é","fix":"Pad it.","count":5,"rule":"Align.",)"
            R"("notes":[{"file":"c.h","line":7,"message":"made here"}],"on_cube_core":false})");
  EXPECT_EQ(emu::format_finding(kFinding),
            "a \"b\".cpp:12: warning: é [misaligned]\nc.h:7: note: made here\n"
            "  in k<int>, core 3, and 4 more like it\n  rule: Align.\n  fix: Pad it.\n");
}

TEST(Events, ALogCutAnywhereKeepsItsWholeLines) {
  const std::vector<emu::Event> events = {emu::LaunchEvent{"k", "f", 1, true, 2, true, 0.1, {1, 2, 3, 4}, 5, 6, 7, 8},
                                          kFinding, emu::UnsupportedEvent{"Mmad", "f", 2},
                                          emu::OutOfMemoryEvent{1UL << 60, emu::MemoryLimit::kHost}};
  std::string log = "[1]\n{\"event\":\"later\"}\n" + std::string(5000, '[') + '\n';
  std::vector<emu::Event> whole;
  for (const emu::Event& event : events) {
    const std::string line = emu::event_to_json(event);
    for (std::size_t cut = 0; cut < line.size(); cut += 7)
      EXPECT_EQ(emu::parse_events(log + line.substr(0, cut)), whole);
    log += line + '\n';
    whole.push_back(event);
  }
  EXPECT_EQ(emu::parse_events(log), events);
}

}  // namespace
}  // namespace cairn::testing
