// Small tasks for tests, in memory and on disk.
#pragma once

#include <string>

#include "support/environment.h"
#include "task/task_files.h"

namespace cairn::task::fixtures {

inline std::string proto_text(const std::string& name = "Demo", const std::string& more = "") {
  return "operator:\n  name: " + name +
         "\n  schema: demo(Tensor a, Tensor? b=None, Tensor? c=None) -> Tensor y\n"
         "  inputs: [{name: a}, {name: b}, {name: c}]\n  outputs: [{name: y}]\n" +
         more;
}

inline Task parse_proto(const std::string& text) { return read_proto(parse_yaml(text, "proto.yaml")); }

/// `fields` continues a flow map on line 2 that begins `- {case_id: 1, `.
inline Case parse_case(const std::string& fields) {
  return read_cases(parse_yaml("cases:\n- {case_id: 1, " + fields + "}\n", "cases.yaml"), parse_proto(proto_text()))
      .front();
}

/// A task with the cases 1 and 2.
inline void write_task(const fs::path& folder, const std::string& name) {
  write_file(folder / "proto.yaml", proto_text(name));
  write_file(folder / "cases.yaml",
             "cases:\n- {case_id: 1, input_shape: [[4]], dtype: [float32]}\n"
             "- {case_id: 2, input_shape: [[8]], dtype: [float16]}\n");
  write_file(folder / "golden.py", "def demo(a): return a\n");
}

}  // namespace cairn::task::fixtures
