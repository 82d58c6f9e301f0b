#include "sandbox/bubblewrap.h"

#include <map>

#include "sandbox/process.h"

namespace cairn::sandbox {

std::vector<std::string> bubblewrap_arguments(const Policy& policy, bool lets_nest) {
  using Words = std::vector<std::string>;
  const View view(policy);
  std::map<fs::path, Words> mounts = {// By place, so that a folder is mounted before those inside it.
                                      {"/proc", {"--proc"}},
                                      {"/dev", {"--dev"}},
                                      {"/dev/shm", {"--tmpfs"}},
                                      {"/tmp", {"--tmpfs"}}};
  std::set<fs::path> sealed = {"/", "/dev"};
  if (policy.serves_jobs) sealed.insert({"/tmp", "/dev/shm"});  // Else its jobs would share them.

  for (const fs::path& path : view.readable) mounts[path] = {"--ro-bind", path};
  for (const fs::path& path : view.readable) {
    // A hidden path shows under each readable one that leads to it, as /lib and /usr/lib may.
    const fs::path real = fs::canonical(path);
    std::optional<fs::path> outer_cover;
    for (const fs::path& cover : view.hidden) {
      if (!is_within(cover, real) || (outer_cover && is_within(cover, *outer_cover))) continue;
      outer_cover = cover;
      const fs::path place = path / cover.lexically_relative(real);
      mounts[place] = fs::is_directory(cover) ? Words{"--tmpfs"} : Words{"--ro-bind", "/dev/null"};
      if (fs::is_directory(cover)) sealed.insert(place);
    }
  }
  for (const fs::path& path : existing(policy.writable)) {
    mounts[path] = {"--bind", path};
    sealed.erase(path);
  }
  for (const fs::path& path : existing(policy.devices)) mounts[path] = {"--dev-bind", path};

  Words words = {find_program("bwrap").value_or("bwrap"), "--unshare-all", "--die-with-parent", "--as-pid-1"};
  words.insert(words.end(), {"--cap-drop", "ALL"});
  if (lets_nest) words.insert(words.end(), {"--cap-add", "CAP_SYS_ADMIN"});
  for (const auto& [place, how] : mounts) {
    words.insert(words.end(), how.begin(), how.end());
    words.push_back(place);
  }
  for (const fs::path& place : sealed) words.insert(words.end(), {"--remount-ro", place});
  words.emplace_back("--");
  return words;
}

}  // namespace cairn::sandbox
