// Made-up results, for tests of scores and reports.
#pragma once

#include "eval/result.h"

namespace cairn::testing {

/// A case with a limit of 10 us and a baseline of 30 us.
inline eval::CaseResult case_with(eval::Outcome outcome, double time_us = 0) {
  return {.id = 1,
          .name = "level1/op_1",
          .outcome = outcome,
          .launches = {{.kernel = "kernel", .blocks = 1, .completed = true, .time_us = time_us}},
          .anchors = {.baseline = {30, task::AnchorSource::kPublished, "910b2"},
                      .t_hw = {10, task::AnchorSource::kModelled, "910b2"}}};
}

inline eval::RunResult run_with(std::vector<eval::CaseResult> cases) {
  return {.chip = "910B2", .standard = "strict", .operators = {{"Op", "level1/op", 1, std::move(cases)}}};
}

}  // namespace cairn::testing
