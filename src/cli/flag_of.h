// Flags whose values Cairn reads itself.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "base/error.h"

namespace cairn::cli {

/// Calls `take` with each of the flag's values, and names the flag in an InputError that it throws.
template <class Take>
CLI::Option* add_flag_of(CLI::App& command, const char* name, const char* type, const char* help, Take take) {
  const auto take_all = [name, take](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) take(value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  };
  return command.add_option(name, CLI::callback_t(take_all), help)->type_name(type);
}

/// The flag may be repeated, and may hold several values with commas between them.
inline void as_list(CLI::Option* option) {
  option->delimiter(',')->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace cairn::cli
