// A job server: a trusted, confined process that forks a worker for each job, each under a keeper and a policy of its
// own.
#pragma once

#include <vector>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// Asks the server on `control` for a worker that gets `descriptors`. Its Ending comes on the other side of `channel`.
/// The policy's first writable folder is the job's own, and the folders beside that one are other jobs'.
/// Its mechanism is `job_mechanism` of the server's. False if the server is gone.
[[nodiscard]] bool submit_job(int control, int channel, const Policy& policy, const std::vector<int>& descriptors);

/// Serves jobs. It returns in each worker, with its descriptors, and in the server, with none, once `control` closes.
/// The caller must have no other thread.
[[nodiscard]] std::vector<Descriptor> serve_jobs(int control);

}  // namespace cairn::sandbox
