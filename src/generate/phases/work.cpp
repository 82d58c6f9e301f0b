#include "generate/phases/work.h"

#include "sketch/text.h"

namespace cairn::generate {

void Work::adopt_as_given(Solution solution) {
  result.review = solution.sketch
                      ? review(*solution.sketch, desk.rules, desk.platform(solution.language), desk.arithmetic)
                      : sketch::Review();
  result.solution = std::move(solution);
}

void Work::adopt(Solution solution) {
  if (solution.sketch)
    solution.sketch = sketch::parse(print(*solution.sketch), settings.out / (solution.sketch->name + ".sketch"));
  adopt_as_given(std::move(solution));
}

std::vector<Entry> delivered_entries(const Works& works) {
  std::vector<Entry> entries;
  for (const Work& work : works) {
    if (work.is_delivered) entries.push_back(work.entry());
  }
  return entries;
}

}  // namespace cairn::generate
