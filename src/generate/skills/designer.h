// The designer's skill: a sketch from the reference, and the patterns that route the knowledge.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generate/skills/desk.h"

namespace cairn::generate {

struct Design {
  std::optional<sketch::Sketch> sketch;
  std::string refusal;  ///< Why there is none.
  bool was_traced = false;
  sketch::Review review;              ///< Of the sketch, by the Layer-1 rules.
  sketch::Arithmetic arithmetic{};    ///< kReferences only if the reference itself breaks a rule.
  std::vector<std::string> patterns;  ///< The first tells most.
};

/// Tells the desk how a sketch is called. A task whose own code fails throws InputError.
/// A task that was made of `gpu_kernel` has no reference to trace, so that gives only the patterns.
[[nodiscard]] Design design(Desk& desk, sketch::Language language, const std::string& gpu_kernel = "");

/// Only tells the desk that. It traces a Model, and nothing else.
void learn_signature(Desk& desk);

/// The designer's sketch for the one task that is selected. Throws NotSupportedError, naming the primitive.
[[nodiscard]] sketch::Sketch design_for(eval::Settings settings, sketch::Language language);

}  // namespace cairn::generate
