// Running a lambda as a kernel on the emulator, and reading what it reported.
//
//   DeviceArray<float> x(values);
//   const Outcome outcome = launch([&] { AscendC::TPipe pipe; ... x.tensor() ... });
//   EXPECT_THAT(outcome, is_clean());
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <ostream>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "cairn/ascendc/tensor.h"
#include "cairn/device.h"
#include "emu/events.h"

namespace cairn::testing {

/// Where this process's emulator writes its events.
inline const int kEventLog = []() noexcept {
  const int fd = memfd_create("cairn-events", 0);
  setenv("CAIRN_EVENTS", ("/proc/self/fd/" + std::to_string(fd)).c_str(), 1);
  return fd;
}();

/// The events since the last call.
inline std::vector<emu::Event> take_events() {
  std::string log;
  char chunk[4096];
  for (ssize_t count = 0; (count = read(kEventLog, chunk, sizeof(chunk))) > 0;) log.append(chunk, count);
  return emu::parse_events(log);
}

/// An allocation of device memory.
template <class T>
class DeviceArray {
 public:
  /// Poisoned: every byte is 0xFF.
  explicit DeviceArray(std::size_t count) : count_(count) {
    EXPECT_EQ(aclrtMalloc(&data_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    EXPECT_EQ(aclrtMemcpy(data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  }
  ~DeviceArray() { aclrtFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  [[nodiscard]] T* data() const { return static_cast<T*>(data_); }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(T); }

  [[nodiscard]] AscendC::GlobalTensor<T> tensor() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data(), count_);
    return tensor;
  }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(count_);
    EXPECT_EQ(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
    return values;
  }

 private:
  void* data_ = nullptr;
  std::size_t count_;
};

struct Outcome {
  aclError status = ACL_SUCCESS;  ///< Of the synchronisation after the launch.
  emu::LaunchEvent launch;
  std::vector<emu::Finding> findings;
  std::vector<emu::UnsupportedEvent> unsupported;

  friend std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
    out << "status " << outcome.status << '\n';
    for (const auto& finding : outcome.findings) out << emu::format_finding(finding);
    for (const auto& event : outcome.unsupported) out << emu::format_unsupported(event);
    return out;
  }
};

/// Runs `kernel` once for each block. It may use host memory, so it can hand results back through captures.
template <class Kernel>
Outcome launch_on(CairnCoreType cores, const Kernel& kernel, std::int64_t blocks = 1, sdk::Site site = sdk::Site()) {
  take_events();
  const auto run_block = [](const void* arguments) { (*static_cast<const Kernel*>(arguments))(); };
  CairnLaunch call{"test_kernel", site.file, site.line, blocks, 0, nullptr, run_block, &kernel};
  call.core_type = cores;
  cairnLaunch(&call);
  const aclError status = aclrtSynchronizeStream(nullptr);
  const std::vector<emu::Event> events = take_events();
  return {status, emu::events_of<emu::LaunchEvent>(events).at(0), emu::events_of<emu::Finding>(events),
          emu::events_of<emu::UnsupportedEvent>(events)};
}

template <class Kernel>
Outcome launch(const Kernel& kernel, std::int64_t blocks = 1, sdk::Site site = sdk::Site()) {
  return launch_on(CairnCoreType::kVector, kernel, blocks, site);
}

/// Tests are compiled once, so their mixed kernels ask this in place of ASCEND_IS_AIC.
inline bool is_cube_core() {
  return static_cast<sdk::CoreKind>(sdk::system_value(sdk::SystemValue::kCoreKind)) == sdk::CoreKind::kCube;
}

/// The launch completed with no finding.
inline ::testing::Matcher<const Outcome&> is_clean() {
  using ::testing::Field;
  return AllOf(Field("status", &Outcome::status, ACL_SUCCESS), Field(&Outcome::findings, ::testing::IsEmpty()));
}

/// The launch's only finding is of this severity and kind, at this line, with `text` in its message.
inline ::testing::Matcher<const Outcome&> has_finding(emu::Severity severity, const std::string& kind, int line,
                                                      const std::string& text) {
  using emu::Finding;
  using ::testing::Field;
  const auto finding = AllOf(Field("severity", &Finding::severity, severity), Field("kind", &Finding::kind, kind),
                             Field("line", &Finding::line, static_cast<std::uint32_t>(line)),
                             Field("message", &Finding::message, ::testing::HasSubstr(text)));
  const auto completed = Field("completed", &emu::LaunchEvent::completed, severity == emu::Severity::kWarning);
  return AllOf(Field(&Outcome::findings, ElementsAre(finding)), Field(&Outcome::launch, completed));
}

inline auto has_error(const std::string& kind, int line, const std::string& text = "") {
  return has_finding(emu::Severity::kError, kind, line, text);
}

inline auto has_warning(const std::string& kind, int line, const std::string& text = "") {
  return has_finding(emu::Severity::kWarning, kind, line, text);
}

}  // namespace cairn::testing
