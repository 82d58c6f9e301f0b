#include "base/installation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"

namespace cairn {
namespace {

fs::path path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? fs::weakly_canonical(fs::absolute(value)) : fs::path();
}

fs::path own_binary() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && *object->l_name != '\0';
  return fs::canonical(in_library ? object->l_name : "/proc/self/exe");
}

}  // namespace

std::string_view version() { return CAIRN_VERSION; }

fs::path installation_root() {
  if (fs::path root = path_from_environment("CAIRN_ROOT"); !root.empty()) return root;
  const fs::path binary = own_binary();
  for (fs::path folder = binary.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::is_directory(folder / "chips")) return folder;
  }
  throw InternalError(fmt::format("Cairn's data is not in any folder above {}. Install it again.", binary.string()));
}

fs::path cache_root() {
  if (fs::path cache = path_from_environment("CAIRN_CACHE"); !cache.empty()) return cache;
  if (const fs::path caches = path_from_environment("XDG_CACHE_HOME"); !caches.empty()) return caches / "cairn";
  if (const fs::path home = path_from_environment("HOME"); !home.empty()) return home / ".cache" / "cairn";
  return fs::temp_directory_path() / fmt::format("cairn-cache-{}", getuid());
}

}  // namespace cairn
