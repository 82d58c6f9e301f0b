// Tiling structs on the host, with setters and getters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

/// The class is laid out as the kernel reads it: each field at a multiple of its size, and structs at multiples of 8 B.
#define BEGIN_TILING_DATA_DEF(name)                                                   \
  class alignas(8) name {                                                             \
   public:                                                                            \
    size_t GetDataSize() const { return sizeof(*this); }                              \
    void SaveToBuffer(void* buffer, size_t capacity) const {                          \
      std::memcpy(buffer, this, capacity < sizeof(*this) ? capacity : sizeof(*this)); \
    }

#define TILING_DATA_FIELD_DEF(Type, field)           \
  void set_##field(Type value) { field##_ = value; } \
  Type get_##field() const { return field##_; }      \
  Type field##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, field)                                        \
  void set_##field(const Type* values) { std::memmove(field##_, values, sizeof(field##_)); } \
  Type* get_##field() { return field##_; }                                                   \
  const Type* get_##field() const { return field##_; }                                       \
  Type field##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, field) Type field;

#define END_TILING_DATA_DEF \
  }                         \
  ;

// NOLINTEND(bugprone-macro-parentheses)

/// Has no effect: only aclnn projects look a struct up by its operator.
#define REGISTER_TILING_DATA_CLASS(operator_name, name)

namespace optiling {}
