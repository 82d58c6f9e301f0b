// A sketch's host function as Python.
#pragma once

#include <set>
#include <string>

#include "sketch/host_functions.h"
#include "sketch/syntax.h"

namespace cairn::sketch {

/// It may name the modules builtins, math, torch and views, and each kernel.
[[nodiscard]] std::string lower_host(const Sketch& sketch);

/// That function calls each by its name with _ before it, which no name of a sketch can hide.
[[nodiscard]] std::set<const HostFunction*> routines_called_by(const Sketch& sketch);

}  // namespace cairn::sketch
