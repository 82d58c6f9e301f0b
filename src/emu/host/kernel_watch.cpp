#include "emu/host/kernel_watch.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "cairn/plain_code.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kWordBytes = 8;
/// Past every limit that the count is held to.
constexpr std::size_t kMostWords = 8192;
/// For a counter or a flag, which must not add up over many launches.
constexpr std::uint64_t kFreeWrittenBytes = 64;
/// What a call of the C library's printf is taken to print.
constexpr std::uint64_t kBytesPerPrint = 256;

template <class Function>
const void* code_of(Function* function) {
  return reinterpret_cast<const void*>(function);
}

bool share_segment(const void* one, const void* other) {
  const ByteRange segment = static_segment(reinterpret_cast<std::uintptr_t>(one));
  return reinterpret_cast<std::uintptr_t>(other) - segment.begin < segment.end - segment.begin;
}

std::vector<const void*> find_functions(std::initializer_list<const char*> names) {
  std::vector<const void*> functions;
  for (const char* name : names) functions.push_back(dlsym(RTLD_DEFAULT, name));
  return functions;
}

}  // namespace

ByteRange static_segment(std::uintptr_t address) {
  ByteRange segment{address, address};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        ByteRange& found = *static_cast<ByteRange*>(result);
        for (int i = 0; i < object->dlpi_phnum; ++i) {
          const auto& header = object->dlpi_phdr[i];
          const std::uintptr_t begin = object->dlpi_addr + header.p_vaddr;
          if (header.p_type != PT_LOAD || found.begin - begin >= header.p_memsz) continue;
          found = {begin, begin + header.p_memsz};
          return 1;
        }
        return 0;
      },
      &segment);
  return segment;
}

bool is_device_code(const void* function) {
  if (share_segment(code_of(&cairnCallOut), function)) return true;
  const std::byte* const mark = static_cast<const std::byte*>(function) - sizeof kCairnDeviceCodeMark;
  return share_segment(function, mark) && std::memcmp(mark, &kCairnDeviceCodeMark, sizeof kCairnDeviceCodeMark) == 0;
}

std::string describe_code(const void* function) {
  Dl_info place{};
  if (function == nullptr) return "inline assembly or a fixed address";
  if (dladdr(function, &place) == 0) return "code that was made at run time";
  const std::string library = std::filesystem::path(place.dli_fname).filename();
  if (place.dli_sname == nullptr) return "a function of " + library;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(place.dli_sname, nullptr, nullptr, nullptr), &std::free);
  return fmt::format("{} of {}", plain ? plain.get() : place.dli_sname, library);
}

// The helpers are what compilers call for integer arithmetic, and for a function's static variables.
KernelWatch::KernelWatch(std::size_t cores)
    : cores_(cores),
      printers_(find_functions({"printf", "__printf_chk", "puts", "putchar", "fflush"})),
      helpers_(find_functions({"abs", "labs", "llabs", "div", "ldiv", "lldiv", "ldexp", "ldexpf", "frexp", "frexpf",
                               "modf", "modff", "scalbn", "scalbnf", "__cxa_guard_acquire", "__cxa_guard_release",
                               "__cxa_atexit"})) {}

KernelWatch::FileIdentity KernelWatch::standard_output() {
  struct stat status{};
  fstat(STDOUT_FILENO, &status);
  return {status.st_dev, status.st_ino};
}

void KernelWatch::note_global(std::size_t core, std::uintptr_t address, std::uint64_t bytes, bool is_write) {
  Words& words = is_write ? cores_.at(core).written : cores_.at(core).read;
  const std::uintptr_t last = (address + bytes - 1) / kWordBytes;
  for (std::uintptr_t word = address / kWordBytes; word <= last && words.size() < kMostWords; ++word)
    words.insert(word);
}

bool KernelWatch::may_call(std::size_t core, const void* function) {
  auto& known = cores_.at(core).callees;
  if (known.contains(function)) return true;
  if (function == nullptr) return false;
  if (std::ranges::count(printers_, function) > 0) {
    note_print(kBytesPerPrint);
    return true;
  }
  const bool is_allowed = is_device_code(function) || share_segment(code_of<float(float)>(&expf), function) ||
                          std::ranges::count(helpers_, function) > 0;
  if (is_allowed) known.insert(function);
  return is_allowed;
}

std::uint64_t KernelWatch::take_bytes(Words CoreView::* which) {
  Words all;
  for (CoreView& core : cores_) all.merge(std::exchange(core.*which, {}));
  return all.size() * kWordBytes;
}

void KernelWatch::end_launch(CallRecord& record) {
  record.globals_read += take_bytes(&CoreView::read);
  record.globals_written += std::max(take_bytes(&CoreView::written), kFreeWrittenBytes) - kFreeWrittenBytes;
  const std::uint64_t printed = printed_bytes_.exchange(0);
  if (printed > 0 && standard_output() != log_) record.printed_to_host += printed;
}

}  // namespace cairn::emu
