// One case of a task with its inputs made, ready to compute references and to judge answers.
#pragma once

#include <map>

#include "eval/reference.h"
#include "eval/vet/answers.h"
#include "verify/verdict.h"

namespace cairn::eval::vet {

/// Cases up to this size are cheap enough for checks that compute them again.
inline constexpr std::uint64_t kCheapCaseElements = 4'500'000;

[[nodiscard]] std::uint64_t input_elements(const task::Case& of);

/// The reference's results, by the names of cairn.worker.program's variants.
struct Variants {
  std::unique_ptr<sandbox::SharedMemory> memory;
  std::map<std::string, Tensors> results;
  std::string native_error;  ///< Why there is no native.

  /// The first of these variants that was computed.
  [[nodiscard]] const Tensors& first_of(std::initializer_list<const char*> names) const;
};

struct Subject {
  Reference& reference;
  const task::Task& task;
  const TaskInterface& interface;

  /// `options` are further fields of the request. Throws Failure.
  [[nodiscard]] Variants compute(const task::Case& of, const Inputs& inputs, const std::vector<std::string>& variants,
                                 Json options = Json::object()) const;

  /// The strict verdict on `answer`, against the golden of `known` and its native, if it has one.
  [[nodiscard]] verify::Verdict judge(const task::Case& of, const Inputs& inputs, const Variants& known,
                                      const Tensors& answer) const;
};

}  // namespace cairn::eval::vet
