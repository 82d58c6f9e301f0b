// What travels between a run and its workers, which share no file system. None of it is a stored format.
#pragma once

#include "eval/executor.h"

namespace cairn::eval::cluster {

/// The same on two machines only if their Cairns understand each other and give the same results.
[[nodiscard]] std::string edition();

/// The settings, with the files of the tasks and of the chip. The seed of the hidden cases stays behind.
[[nodiscard]] Json pack_session(const OpenSuite& tasks);
/// Writes those files below `folder`, and gives settings that name them.
[[nodiscard]] Settings unpack_session(const Json& parcel, const fs::path& folder);

[[nodiscard]] Json pack_submission(const Submission& submission);
/// Replaces what `folder` holds.
[[nodiscard]] Submission unpack_submission(const Json& parcel, const fs::path& folder);

[[nodiscard]] Json pack_cases(const task::Suite& suite);
/// Copies of some of the tasks of `whole`, with the cases that were sent.
[[nodiscard]] task::Suite unpack_cases(const Json& parcel, const task::Suite& whole);

[[nodiscard]] Json pack_loaded(const Loaded& loaded);
[[nodiscard]] Loaded unpack_loaded(const Json& parcel);

}  // namespace cairn::eval::cluster
