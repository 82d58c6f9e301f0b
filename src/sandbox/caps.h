// How much a confined process tree may use.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::sandbox {

enum class Cap : std::uint8_t { kMemory, kProcesses, kThreads, kFileSize, kFiles, kDisk, kDescriptors, kOutput };

inline constexpr std::array kCaps = {Cap::kMemory, Cap::kProcesses, Cap::kThreads,     Cap::kFileSize,
                                     Cap::kFiles,  Cap::kDisk,      Cap::kDescriptors, Cap::kOutput};

/// Each holds for the whole tree, but for kFileSize (one file) and kDescriptors (one process).
/// kFiles and kDisk count what is added to the writable folders. 0 means no cap.
class Caps {
 public:
  [[nodiscard]] std::uint64_t& operator[](Cap cap) { return values_.at(static_cast<std::size_t>(cap)); }
  [[nodiscard]] std::uint64_t operator[](Cap cap) const { return values_.at(static_cast<std::size_t>(cap)); }

  [[nodiscard]] bool is_passed(Cap cap, std::uint64_t used) const { return (*this)[cap] != 0 && used > (*this)[cap]; }

  /// These, with each of `chosen` that is not 0 in its place.
  [[nodiscard]] Caps overridden_by(const Caps& chosen) const;

  /// What follows "the build": "ran more than 64 processes at once (--cap processes)".
  [[nodiscard]] std::string describe_excess(Cap cap) const;

 private:
  std::array<std::uint64_t, kCaps.size()> values_{};
};

/// As in flags and reports: "file_size".
[[nodiscard]] std::string_view cap_name(Cap cap);
[[nodiscard]] bool counts_bytes(Cap cap);

/// Throws InputError for an unknown name.
[[nodiscard]] Cap cap_named(std::string_view name);

/// Well above what honest builds and cases use. Memory is left to the caller.
[[nodiscard]] Caps default_caps();

}  // namespace cairn::sandbox
