// The functions of a sketch's host.
#pragma once

#include <span>
#include <string_view>

namespace cairn::sketch {

/// The letters are the characters of HostFunction::takes. kAxes, kBound and kOptional stand for a choice of types.
enum class HostType : char {
  kNumber = 'n',  ///< Or a truth value.
  kString = 's',
  kList = 'l',
  kDtype = 'd',
  kTensor = 't',
  kResults = 'r',  ///< Several tensors, which a routine gives.
  kNone = '0',
  kAxes = 'a',      ///< A number or a list.
  kBound = 'b',     ///< A number or none.
  kOptional = 'o',  ///< A tensor or none.
  kAny = '?',
};

struct HostFunction {
  std::string_view name;
  std::string_view takes;  ///< A last '+' allows more of the type before it.
  HostType gives;
  /// $0 is the first argument, $* all of them and $d the device. A builtin has @ before it.
  std::string_view python;
  /// Set for a routine: its folder in runtime/routines, whose __init__.py has a function of this name.
  std::string_view routine;

  [[nodiscard]] bool accepts(std::size_t count) const {
    return takes.ends_with('+') ? count >= takes.size() - 1 : count == takes.size();
  }
};

/// A name may have several entries, for different numbers of arguments.
[[nodiscard]] std::span<const HostFunction> host_functions();
[[nodiscard]] const HostFunction* find_host_function(std::string_view name, std::size_t argument_count);

}  // namespace cairn::sketch
