#include "eval/anchors.h"

namespace cairn::eval {

task::Anchors complete_anchors(Reference& /*reference*/, const task::Task& /*task*/, const TaskInterface& /*interface*/,
                               const task::Case& of, const Chip& /*chip*/) {
  return of.anchors;
}

}  // namespace cairn::eval
