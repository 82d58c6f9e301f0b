// TBuffAddr: a LocalTensor's address as fields, by which libraries such as CATLASS make tensors by hand.
#pragma once

#include "cairn/ascendc/types.h"

namespace AscendC {

using TBufHandle = uint8_t*;

}  // namespace AscendC

namespace cairn::sdk {

/// Where a LocalTensor is.
struct Placed {
  LocalRef ref;
  uint32_t bytes = 0;  ///< What GetSize reports. Accesses are checked against the buffer, as kernels outgrow this.

  /// A tensor that is placed by hand has no buffer, so only the end of its memory bounds it.
  constexpr void move_to(uint64_t address) {
    ref = {static_cast<int32_t>(address), 0, UINT32_MAX, ref.memory == Memory::kNone ? Memory::kUb : ref.memory,
           ref.position};
  }
};

enum class AddressPart : uint8_t { kLength, kAddress, kPosition };

/// One field of a TBuffAddr. Each is a view of the whole, so that a tensor's usual uses cost nothing.
template <AddressPart kPart>
struct AddressField {
  constexpr operator uint32_t() const {
    if (kPart == AddressPart::kLength) return whole.bytes;
    return kPart == AddressPart::kAddress ? static_cast<uint32_t>(whole.ref.address) : whole.ref.position;
  }
  template <class T>
  explicit operator T*() const {
    return reinterpret_cast<T*>(uintptr_t{uint32_t{*this}});
  }
  constexpr AddressField& operator=(uint64_t value) {
    if (kPart == AddressPart::kLength) whole.bytes = static_cast<uint32_t>(value);
    if (kPart == AddressPart::kAddress) whole.move_to(value);
    if (kPart == AddressPart::kPosition && value < static_cast<uint64_t>(AscendC::TPosition::MAX)) {
      if (whole.ref.memory == Memory::kNone) whole.move_to(0);
      whole.ref.position = static_cast<uint8_t>(value);
      whole.ref.memory = memory_of(static_cast<AscendC::TPosition>(value));
    }
    return *this;
  }
  constexpr AddressField& operator=(const AddressField& other) { return *this = uint64_t{uint32_t{other}}; }
  constexpr AddressField& operator+=(uint64_t value) { return *this = uint32_t{*this} + value; }
  AddressField(const AddressField&) = default;

  Placed whole;
};

}  // namespace cairn::sdk

namespace AscendC {

union TBuffAddr {
  constexpr TBuffAddr(const cairn::sdk::Placed& placed = {}) : whole(placed) {}
  TBuffAddr(const TBuffAddr&) = default;
  TBuffAddr& operator=(const TBuffAddr& other) {
    whole = other.whole;
    return *this;
  }

  cairn::sdk::Placed whole;  ///< Cairn's own.
  cairn::sdk::AddressField<cairn::sdk::AddressPart::kLength> dataLen;
  cairn::sdk::AddressField<cairn::sdk::AddressPart::kAddress> bufferAddr;
  cairn::sdk::AddressField<cairn::sdk::AddressPart::kPosition> logicPos;
};

}  // namespace AscendC
