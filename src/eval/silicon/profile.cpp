#include "eval/silicon/profile.h"

#include <algorithm>

namespace cairn::eval::silicon {

Profile in_order(std::vector<Activity> activities) {
  std::ranges::sort(activities, {}, &Activity::start_us);
  const double origin_us = activities.empty() ? 0 : activities.front().start_us;
  for (Activity& activity : activities) activity.start_us -= origin_us;
  return activities;
}

}  // namespace cairn::eval::silicon
