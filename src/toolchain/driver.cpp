#include "toolchain/driver.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "toolchain/compiler.h"
#include "toolchain/dependency_file.h"
#include "toolchain/diagnostics.h"
#include "toolchain/journal.h"
#include "toolchain/toolkit.h"

namespace cairn::toolchain {
namespace {

/// Prints the messages, then restates at the user's line those that the compiler placed in a header.
ExitCode report_failure(const std::string& messages) {
  fmt::print(stderr, "{}", messages);
  if (find_machine_fault(messages)) return ExitCode::kInternal;
  const std::vector<CompileError> errors = find_errors(messages);
  for (const CompileError& error : errors) {
    if (error.was_in_header) fmt::print(stderr, "{}\n", error.format());
  }
  const std::optional<std::string> lacking = find_unsupported(errors);
  if (lacking) fmt::print(stderr, "bisheng: not supported by Cairn: {}\n", *lacking);
  return lacking ? ExitCode::kNotSupported : ExitCode::kWrongKernel;
}

std::vector<std::string> link_command(const Invocation& invocation) {
  const fs::path clang = find_clang();
  std::vector<std::string> words = {clang, "--driver-mode=g++"};
  if (fs::exists(fs::canonical(clang).parent_path() / "ld.lld")) words.emplace_back("-fuse-ld=lld");
  words.insert(words.end(), invocation.link_arguments.begin(), invocation.link_arguments.end());
  const std::string libraries = toolkit_folder() / "lib64";
  words.insert(words.end(), {"-L" + libraries, "-lascendcl", "-Xlinker", "-rpath", "-Xlinker", libraries});
  words.insert(words.end(), {"-o", invocation.output});
  return words;
}

std::vector<std::string> archive_command(const Invocation& invocation) {
  std::vector<std::string> words = {"ar", "rcs", invocation.output};
  words.insert(words.end(), invocation.link_inputs.begin(), invocation.link_inputs.end());
  for (const Source& source : invocation.sources) words.push_back(invocation.link_arguments[source.link_position]);
  return words;
}

void record(const std::vector<std::string>& arguments, const Invocation& invocation,
            const std::vector<fs::path>& dependencies, const fs::path& output) {
  const fs::path journal = sandbox::environment_value(kJournalVariable);
  if (journal.empty()) return;
  const BuildRoot root;
  const auto within_root = [&](const std::vector<fs::path>& files) {
    std::set<fs::path> kept;
    for (const fs::path& file : files) {
      if (fs::path normal = fs::absolute(file).lexically_normal(); is_within(normal, root.folder()))
        kept.insert(normal);
    }
    return std::vector(kept.begin(), kept.end());
  };
  BuildStep step{.folder = fs::current_path(),
                 .arguments = arguments,
                 .sources = within_root(dependencies),
                 .objects = within_root(linked_files(invocation)),
                 .output = fs::absolute(output).lexically_normal()};
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    if (std::string value = sandbox::environment_value(name); !value.empty()) step.search_paths[name] = value;
  }
  record_step(journal, step);
}

void write_object(const Invocation& invocation, const CompiledObject& object, const fs::path& output) {
  if (fs::is_character_file(output)) return;  // /dev/null must not be replaced.
  write_file(fs::absolute(output), object.bytes);
  if (!invocation.wants_dependency_file) return;
  const std::string& target = invocation.dependency_target.empty() ? output.native() : invocation.dependency_target;
  const fs::path list =
      invocation.dependency_file.empty() ? fs::path(output).replace_extension(".d") : invocation.dependency_file;
  if (!fs::is_character_file(list)) write_file(fs::absolute(list), format_dependency_file(target, object.dependencies));
}

ExitCode build(const std::vector<std::string>& arguments, Invocation invocation) {
  const bool links = invocation.goal != Invocation::Goal::kCompile;
  if (!links && invocation.sources.size() > 1 && !invocation.output.empty()) {
    throw InputError("-o with -c takes one source");
  }
  const TempDir scratch;
  std::vector<fs::path> dependencies;
  for (const Source& source : invocation.sources) {
    const Compilation compilation = compile(source, invocation);
    if (!compilation.object) return report_failure(compilation.messages);
    fmt::print(stderr, "{}", compilation.messages);
    const CompiledObject& object = *compilation.object;
    const fs::path name = source.path.filename().replace_extension(".o");
    if (links) {
      const fs::path file = scratch.path() / std::to_string(source.link_position) / name;
      write_file(file, object.bytes);
      invocation.link_arguments[source.link_position] = file;
      dependencies.insert(dependencies.end(), object.dependencies.begin(), object.dependencies.end());
    } else {
      const fs::path output = invocation.output.empty() ? name : invocation.output;
      write_object(invocation, object, output);
      record(arguments, invocation, object.dependencies, output);
    }
  }
  if (!links) return ExitCode::kPassed;

  if (invocation.output.empty()) invocation.output = "a.out";
  const bool archives = invocation.goal == Invocation::Goal::kArchive;
  const auto linked = sandbox::run({.arguments = archives ? archive_command(invocation) : link_command(invocation)});
  if (!linked.status.succeeded()) return report_failure(linked.output);
  fmt::print(stderr, "{}", linked.output);
  record(arguments, invocation, dependencies, invocation.output);
  return ExitCode::kPassed;
}

}  // namespace

ExitCode run_driver(std::vector<std::string> arguments) {
  arguments = expand_response_files(arguments);
  Invocation invocation = parse_invocation(arguments);
  if (invocation.sources.empty() && invocation.link_inputs.empty()) {
    // A question such as --version, or a source on standard input.
    std::vector<std::string> words = {find_clang()};
    words.insert(words.end(), invocation.compile_flags.begin(), invocation.compile_flags.end());
    sandbox::replace_process(words);
  }
  if (invocation.goal != Invocation::Goal::kOther) return build(arguments, std::move(invocation));
  for (const Source& source : invocation.sources) {
    const sandbox::Completion done = run_uncached(source, invocation);
    if (!done.status.succeeded()) return report_failure(done.output);
    fmt::print(stderr, "{}", done.output);
  }
  return ExitCode::kPassed;
}

}  // namespace cairn::toolchain
