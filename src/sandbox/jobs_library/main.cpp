// libcairn_jobs.so: serve_jobs, for a server written in Python.
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "sandbox/jobs.h"

/// In a worker, fills `descriptors`, which has room for 16, and returns their count. The server exits here.
extern "C" [[gnu::visibility("default")]] int cairn_serve_jobs(int control, int* descriptors) try {
  const std::vector<cairn::Descriptor> given = cairn::sandbox::serve_jobs(control);
  if (given.empty()) ::_exit(0);
  for (const cairn::Descriptor& descriptor : given) *descriptors++ = ::dup(descriptor.get());
  return static_cast<int>(given.size());
} catch (const std::exception& error) {
  std::fprintf(stderr, "cairn: the job server failed: %s\n", error.what());
  ::_exit(1);
}
