#include "emu/host/call_record.h"

#include <fmt/format.h>
#include <sodium.h>
#include <xxhash.h>

#include <array>
#include <nlohmann/json.hpp>

namespace cairn::emu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Delivery, offset, bytes, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Writers, nothing, kernels, uploads, rearranged, first_unwritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputRecord, delivery, writers, input, follows_inputs, repeats_upload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrittenInput, input, delivery)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallRecord, launches, errors, copied_to_host, globals_written, printed_to_host,
                                   uploaded, launch_arguments, globals_read, kernels_read_inputs, had_unfenced_threads,
                                   outputs, written_inputs)

namespace {

using Hash = std::array<unsigned char, crypto_auth_hmacsha256_BYTES>;

std::string hex(const Hash& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

CallKey CallKey::random() {
  Hash bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  return CallKey(hex(bytes));
}

std::string CallKey::signature_of(std::string_view message) const {
  crypto_auth_hmacsha256_state state{};
  crypto_auth_hmacsha256_init(&state, bytes_of(text_), text_.size());
  crypto_auth_hmacsha256_update(&state, bytes_of(message), message.size());
  Hash hash{};
  crypto_auth_hmacsha256_final(&state, hash.data());
  return hex(hash);
}

std::string CallKey::digest_of(std::span<const std::byte> bytes) const {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(text_.data(), text_.size()));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string CallKey::chain(const std::string& earlier, const LaunchEvent& launch) const {
  LaunchEvent unplaced = launch;
  unplaced.file.clear();  // The judge puts the user's own folder there.
  return signature_of(earlier + event_to_json(unplaced));
}

std::string CallKey::sign(const CallRecord& record) const {
  const std::string body = nlohmann::json(record).dump();
  return signature_of(body) + body;
}

std::optional<CallRecord> CallKey::open(std::string_view text) const {
  const std::size_t length = std::min(text.size(), 2 * Hash().size());
  if (text.substr(0, length) != signature_of(text.substr(length))) return std::nullopt;
  try {
    return nlohmann::json::parse(text.substr(length)).get<CallRecord>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace cairn::emu
