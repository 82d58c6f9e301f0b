// The judge's side of cairn.silicon: one confined Python that holds one device for many cases.
#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "eval/confinement.h"

#include "eval/silicon/attribution.h"
#include "eval/silicon/target.h"
#include "sandbox/memory.h"

namespace cairn::eval::silicon {

/// All of it but `exchange` is the worker's own word, to be checked before use.
struct Answer {
  Json reply;
  std::unique_ptr<sandbox::SharedMemory> outputs;  ///< Sealed.
  Exchange exchange;
};

class DeviceWorker {
 public:
  struct Setup {
    const Python& python;
    Confinement confinement;  ///< With the device.
    const Target& target;
    int device = 0;
    double call_seconds = 0;
    fs::path package;  ///< The submission's, if this worker is to load it. It then has its guards on.
    fs::path shown;    ///< What messages call that folder.
  };

  /// Returns at once, while Python loads. The device is left alone until the first command.
  explicit DeviceWorker(Setup setup);
  ~DeviceWorker();
  DeviceWorker(const DeviceWorker&) = delete;
  DeviceWorker& operator=(const DeviceWorker&) = delete;

  /// Opens the device unless it is open, and gives what the worker said of it.
  /// Throws NotSupportedError if there is no such device, and InternalError if the worker does not start.
  const Json& open();

  /// Runs a command of cairn.silicon.session. Throws Failure if it fails. Unless the worker and the device are then
  /// known to be sound, the worker is discarded, and the next command starts another.
  Answer ask(const std::string& command, Json request = Json::object(),
             const sandbox::SharedMemory& inputs = sandbox::SharedMemory());

  /// Ends the worker and all that it started.
  void discard();

  /// What it printed since this was last called.
  [[nodiscard]] std::string take_log();

  [[nodiscard]] bool is_open() const { return !facts_.is_null(); }
  [[nodiscard]] const Setup& setup() const { return setup_; }

 private:
  class Instance;

  Answer exchange(const std::string& command, Json request, const sandbox::SharedMemory& inputs, double seconds);
  [[noreturn]] void fail(const Json& reply);
  [[nodiscard]] std::string as_users_text(std::string_view text) const;

  Setup setup_;
  std::unique_ptr<Instance> instance_;
  Json facts_;
  std::string log_;
};

}  // namespace cairn::eval::silicon
