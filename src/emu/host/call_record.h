// The emulator's own account of one scored call. It passes through the worker, signed with a key that the worker's
// Python never sees, so the judge can tell whether launches or outputs were changed on the way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emu/events.h"

namespace cairn::emu {

/// Bytes that the emulator wrote to the worker's file of results.
struct Delivery {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::string digest;  ///< By CallKey::digest_of.
};

/// How many bytes of a range each kind of writer left there.
struct Writers {
  std::uint64_t nothing = 0;
  std::uint64_t kernels = 0;     ///< Built-in copies of what they wrote count too.
  std::uint64_t uploads = 0;     ///< Copies from the host, and built-in copies of those.
  std::uint64_t rearranged = 0;  ///< Inputs, as built-in copies have sliced, permuted or converted them.
  std::uint64_t first_unwritten = 0;
};

struct OutputRecord {
  Delivery delivery;
  Writers writers;
  std::int64_t input = -1;      ///< The label of the input whose allocation holds it, or -1.
  bool follows_inputs = false;  ///< A chain of launches leads from an input to its allocation.
  bool repeats_upload = false;  ///< It is, bit for bit, something that the host uploaded.
};

struct WrittenInput {
  std::int64_t input = 0;  ///< Its label.
  Delivery delivery;
};

struct CallRecord {
  std::string launches;      ///< By CallKey::chain, over all launch events.
  std::uint64_t errors = 0;  ///< Findings of that severity.

  // Bytes that could reach the host.
  std::uint64_t copied_to_host = 0;
  std::uint64_t globals_written = 0;
  std::uint64_t printed_to_host = 0;  ///< While the standard output was not the worker's log.

  // Bytes that the host gave the device, beside the inputs.
  std::uint64_t uploaded = 0;  ///< Without uploads of one repeated value.
  std::uint64_t launch_arguments = 0;
  std::uint64_t globals_read = 0;

  bool kernels_read_inputs = false;
  bool had_unfenced_threads = false;  ///< The host had threads during a launch, and has no protection keys.
  std::vector<OutputRecord> outputs;
  std::vector<WrittenInput> written_inputs;
};

class CallKey {
 public:
  [[nodiscard]] static CallKey random();
  explicit CallKey(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Quick enough for tensors. It is not cryptographic, but its seed is secret.
  [[nodiscard]] std::string digest_of(std::span<const std::byte> bytes) const;
  /// The digest of a list of launches, from that of all but the last. It starts as "".
  [[nodiscard]] std::string chain(const std::string& earlier, const LaunchEvent& launch) const;

  [[nodiscard]] std::string sign(const CallRecord& record) const;
  /// Nothing unless `sign` made the text, with this key.
  [[nodiscard]] std::optional<CallRecord> open(std::string_view text) const;

 private:
  [[nodiscard]] std::string signature_of(std::string_view message) const;

  std::string text_;
};

}  // namespace cairn::emu
