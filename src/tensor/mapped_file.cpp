#include "tensor/mapped_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/descriptor.h"
#include "base/error.h"

namespace cairn {

MappedFile::MappedFile(const fs::path& path) {
  const auto refuse = [&](const std::string& cause) { return InputError(fmt::format("{}: {}", path.string(), cause)); };
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) throw refuse(errno_text());
  if (!S_ISREG(status.st_mode)) throw refuse("not a regular file");
  size_ = status.st_size;
  if (size_ == 0) return;

  void* address = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (address == MAP_FAILED) throw refuse("cannot be mapped: " + errno_text());
  mapping_.reset(static_cast<char*>(address), [size = size_](char* start) { munmap(start, size); });
}

}  // namespace cairn
