#include "toolchain/compiler.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "toolchain/builds.h"
#include "toolchain/clang_flags.h"
#include "toolchain/dependency_file.h"
#include "toolchain/diagnostics.h"
#include "toolchain/header_choice.h"
#include "toolchain/launchers.h"
#include "toolchain/source_scan.h"
#include "toolchain/tokens.h"
#include "toolchain/toolkit.h"
#include "toolchain/torch_header.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

/// Without the folders of PyTorch, Python and the toolkit, whose headers hold no launch.
std::vector<fs::path> user_include_folders(std::vector<fs::path> folders) {
  std::erase_if(folders, [](const fs::path& folder) {
    return is_within(folder, toolkit_folder()) || fs::exists(folder / "ATen") || fs::exists(folder / "Python.h");
  });
  return folders;
}

/// In an ascendc_library these two macros say which parameter of each kernel is its workspace.
std::size_t workspace_from_end(const Invocation& invocation) {
  const auto defines = [&](const std::string& option) {
    return std::ranges::any_of(invocation.compile_flags, [&](const std::string& flag) {
      return flag == option || flag.starts_with(option + "=");
    });
  };
  if (invocation.launchers_folder.empty() || !defines("-DHAVE_WORKSPACE")) return 0;
  return defines("-DHAVE_TILING") ? 2 : 1;
}

BuildPlan plan_builds(const Invocation& invocation, const SourceScan& scan) {
  const auto names = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(scan.words, [&](const std::string& word) { return starts_with_any(word, prefixes); });
  };
  const bool names_cube_kernel = names({"__cube__", "KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"});
  const bool names_vector_core = names({"__vector__", "__mix__", "KERNEL_TYPE_AIV_", "KERNEL_TYPE_MIX_AIV_",
                                        "KERNEL_TYPE_MIX_AIC_1_1", "KERNEL_TYPE_MIX_AIC_1_2"});
  const bool seems_cube_only = names_cube_kernel && !names_vector_core && !invocation.links_across_files;
  return {.first = invocation.only_build.value_or(seems_cube_only ? Build::kCube : Build::kVector),
          .is_first_the_only = invocation.only_build.has_value(),
          .tests_core_kind = names_cube_kernel || scan.uses_matmul || names({"g_coreType", "ASCEND_IS_", "__DAV_"}),
          .has_host_branches = !scan.host_branches.empty(),
          .links_across_files = invocation.links_across_files && !invocation.only_build};
}

/// Carries the messages of a build that does not compile.
struct CompileFailure {
  std::string messages;
};

class Job {
 public:
  Job(const Source& source, const Invocation& invocation)
      : source_(source),
        scan_(
            scan_source(source.path, user_include_folders(invocation.include_folders), workspace_from_end(invocation))),
        flags_(clang_flags(source, invocation, scan_)),
        torch_header_(source, scan_, flags_),
        plan_(plan_builds(invocation, scan_)),
        keeps_debug_information_(asks_for_debug_information(invocation.compile_flags)) {}

  /// Gives each kernel a C function, and writes its header into `folder`.
  void add_launchers(const fs::path& folder) {
    is_in_library_ = true;
    std::vector<KernelLauncher> launchers = launchers_of(plan_.first);
    if (launchers.empty() && plan_.tests_core_kind && !plan_.is_first_the_only) {
      launchers = launchers_of(Build::kCube);
      if (!launchers.empty()) plan_.first = Build::kCube;
    }
    std::string& text = scan_.rewritten.try_emplace(scan_.files.front(), read_file(source_.path)).first->second;
    // The other kind of core's build may lack the kernels.
    text += fmt::format("\n\n#if defined(CAIRN_HOST_BUILD) || {}defined(CAIRN_CUBE_BUILD)\n",
                        plan_.first == Build::kCube ? "" : "!");
    for (const KernelLauncher& launcher : launchers) {
      text += launcher.definition();
      // An untouched header keeps the host's objects.
      const fs::path header = fs::absolute(folder / launcher.header_name());
      if (!fs::exists(header) || read_file(header) != launcher.header()) write_file(header, launcher.header());
    }
    text += "#endif\n";
  }

  /// All that decides the object, but for the content of headers.
  [[nodiscard]] std::string key() const {
    Words pieces = flags_ + Words{scan_.files.begin(), scan_.files.end()};
    pieces = pieces + Words{source_.path, read_file(source_.path), std::to_string(static_cast<int>(source_.language))};
    pieces.emplace_back(keeps_debug_information_ ? "debug" : "");
    pieces.push_back(fmt::format("{} {} {} {}", static_cast<int>(plan_.first), plan_.is_first_the_only,
                                 plan_.links_across_files, is_in_library_));
    // Relative paths and debug information both depend on the current folder.
    const bool is_rooted = is_within(fs::current_path(), root_.folder()) && source_.path.is_absolute();
    if (!is_rooted) pieces.push_back(fs::current_path());
    for (std::string& piece : pieces) piece = root_.hide(piece);
    return digest_pieces(pieces + compiler_identity());
  }

  [[nodiscard]] Words command(const TempDir& scratch) const { return command(scratch, plan_.first); }

  [[nodiscard]] Words command(const TempDir& scratch, Build build) const {
    Words words = Words{clang_, "-x", source_.language == Language::kC ? "c" : "c++"} + flags_;
    if (!root_.folder().empty()) words.push_back(fmt::format("-fmacro-prefix-map={}/=", root_.folder().string()));
    if (source_.language == Language::kAscendC) {
      words = words + Words{"-include", "cairn/builtins.h", "-include", "cairn/launch.h", "-include", "cairn/fits.h"};
      if (is_in_library_) words = words + Words{"-include", "cairn/kernel_library.h"};
      if (build != Build::kVector)
        words.emplace_back(build == Build::kCube ? "-DCAIRN_CUBE_BUILD" : "-DCAIRN_HOST_BUILD");
      // Remapping keeps each file's own name in messages and findings.
      for (const auto& [file, text] : scan_.rewritten) {
        const fs::path copy = scratch.path() / digest(file.native());
        write_file(copy, text);
        const fs::path& spelled = file == scan_.files.front() ? source_.path : file;
        words = words + Words{"-Xclang", "-remap-file", "-Xclang", spelled.string() + ";" + copy.string()};
      }
    }
    return words + Words{source_.path};
  }

  [[nodiscard]] Compilation compile() const {
    const std::string object_key = key();
    if (auto cached = find_object(object_key, root_)) return {cached, cached->warnings};

    const auto started = fs::file_time_type::clock::now();
    const TempDir scratch;
    CompiledObject object;
    try {
      object.bytes = source_.language == Language::kAscendC
                         ? compile_kernels(scratch, object)
                         : run_front_end(scratch, command(scratch) + Words{"-c"}, object);
    } catch (const CompileFailure& failure) {
      return {.messages = failure.messages};
    }
    for (const auto& [file, text] : scan_.rewritten) object.dependencies.push_back(file);
    store_object(object_key, root_, object, started);
    return {object, object.warnings};
  }

 private:
  /// None if the file cannot be preprocessed. The compilation then says why.
  [[nodiscard]] std::vector<KernelLauncher> launchers_of(Build build) const {
    const TempDir scratch;
    const fs::path output = scratch.path() / "preprocessed";
    const auto done = sandbox::run({.arguments = command(scratch, build) + Words{"-E", "-P", "-o", output}});
    return done.status.succeeded() ? find_launchers(read_file(output, 4 * kGiB)) : std::vector<KernelLauncher>();
  }

  /// Gives what clang writes, and adds to the object's dependencies. Throws CompileFailure.
  [[nodiscard]] std::string run_front_end(const TempDir& scratch, Words words, CompiledObject& object,
                                          bool uses_precompiled_header = true) const {
    const fs::path output_file = scratch.path() / "output";
    const fs::path list_file = scratch.path() / "dependencies";
    words = words + Words{"-o", output_file, "-MD", "-MT", "object", "-MF", list_file};
    const std::optional<fs::path> header = uses_precompiled_header ? torch_header_.find() : std::nullopt;
    sandbox::Completion done = sandbox::run({.arguments = header ? words + Words{"-include-pch", *header} : words});
    if (header && !done.status.succeeded() && blames_precompiled_header(done.output)) {
      torch_header_.discard(*header);  // PyTorch was upgraded in place.
      done = sandbox::run({.arguments = words});
    }
    if (done.status.signal != 0) throw InternalError("clang " + done.status.describe());
    if (!done.status.succeeded()) throw CompileFailure{done.output};

    // Further builds would repeat the warnings.
    if (object.dependencies.empty()) object.warnings = done.output;
    const std::set<fs::path> known(object.dependencies.begin(), object.dependencies.end());
    for (const fs::path& file : parse_dependency_file(read_file(list_file))) {
      if (file == header || is_within(file, scratch.path()) || known.contains(fs::absolute(file))) continue;
      object.dependencies.push_back(fs::absolute(file));
    }
    return read_file(output_file, 4 * kGiB);
  }

  [[nodiscard]] std::string compile_kernels(const TempDir& scratch, CompiledObject& object) const {
    std::optional<std::string> header_choice = choose_headers_option(scratch);
    const auto emit = [&](Build build, bool is_optimised) -> std::optional<std::string> {
      Words words = command(scratch, build) + Words{"-S", "-emit-llvm"};
      if (!is_optimised) words.emplace_back("-O0");
      try {
        if (header_choice) return run_front_end(scratch, words + Words{*header_choice}, object, is_optimised);
      } catch (const CompileFailure&) {
        header_choice.reset();
      }
      try {
        return run_front_end(scratch, words, object, is_optimised);
      } catch (const CompileFailure& failure) {
        // Code that was only ever compiled for the device need not make sense without the device's macros.
        if (build == Build::kHost && !is_in_host_branch(failure)) return std::nullopt;
        throw;
      }
    };
    BuildPlan plan = plan_;
    plan.names = source_names();
    const fs::path object_file = scratch.path() / "object";
    const sandbox::Completion generated = generate_code(join_builds(plan, emit), scratch, object_file);
    if (generated.status.succeeded()) return read_file(object_file, 4 * kGiB);

    // Some of the user's errors, such as bad inline assembly, show only in the code generator.
    (void)run_front_end(scratch, command(scratch) + Words{"-c"}, object);
    throw InternalError(
        fmt::format("clang refused the instrumented code of {}:\n{}", source_.path.string(), generated.output));
  }

  /// Makes kernel_operator.h include only the parts that the file names. Matmul's header needs most of them.
  [[nodiscard]] std::optional<std::string> choose_headers_option(const TempDir& scratch) const {
    const fs::path list = toolkit_folder() / "declarations.txt";
    if (scan_.uses_matmul || !fs::exists(list)) return std::nullopt;
    std::unordered_set<std::string> words = scan_.words;
    for (const std::string& flag : flags_) {
      if (flag == "-include") return std::nullopt;
      for (const Token& token : tokenize(flag)) words.emplace(token.text);
    }
    const fs::path file = scratch.path() / "chosen_headers.h";
    write_file(file, choose_headers(parse_declarations(read_file(list)), words));
    return fmt::format("-DCAIRN_CHOSEN_HEADERS=\"{}\"", file.string());
  }

  [[nodiscard]] bool is_in_host_branch(const CompileFailure& failure) const {
    const std::vector<CompileError> errors = find_errors(failure.messages);
    if (errors.empty() || errors[0].file.empty()) return true;
    const auto ranges = scan_.host_branches.find(fs::weakly_canonical(fs::absolute(errors[0].file)));
    return ranges != scan_.host_branches.end() && std::ranges::any_of(ranges->second, [&](const LineRange& range) {
             return errors[0].line >= range.first && errors[0].line <= range.last;
           });
  }

  [[nodiscard]] SourceNames source_names() const {
    constexpr std::string_view kOption = "-fmacro-prefix-map=";
    SourceNames names{.sdk_folder = (toolkit_folder() / "include" / "").string()};
    for (const std::string& flag : flags_) {
      if (flag.starts_with(kOption)) names.prefix_maps.push_back(flag.substr(kOption.size()));
    }
    if (!root_.folder().empty()) names.prefix_maps.push_back(root_.folder().string() + "/=");
    return names;
  }

  /// Only generates code: the optimiser has run, and what it made has been counted.
  [[nodiscard]] sandbox::Completion generate_code(std::string text, const TempDir& scratch,
                                                  const fs::path& object_file) const {
    const fs::path ir_file = scratch.path() / "module.ll";
    if (keeps_debug_information_) {
      text = replace_all(text, ir::quote(kCurrentFolderMark), ir::quote(fs::current_path().native()));
    } else {
      text = replace_all(text, ", emissionKind: LineTablesOnly", ", emissionKind: NoDebug");
    }
    write_file(ir_file, text);
    const Words goal = {"-w", "-Qunused-arguments", "-Xclang", "-disable-llvm-passes", "-c", "-o", object_file};
    return sandbox::run({.arguments = Words{clang_} + flags_ + goal + Words{"-x", "ir", ir_file}});
  }

  const Source& source_;
  BuildRoot root_;
  fs::path clang_ = find_clang();
  SourceScan scan_;
  Words flags_;
  TorchHeader torch_header_;
  BuildPlan plan_;
  bool keeps_debug_information_;
  bool is_in_library_ = false;
};

}  // namespace

Compilation compile(const Source& source, const Invocation& invocation) {
  Job job(source, invocation);
  if (!invocation.launchers_folder.empty() && source.language == Language::kAscendC)
    job.add_launchers(invocation.launchers_folder);
  return job.compile();
}

sandbox::Completion run_uncached(const Source& source, const Invocation& invocation) {
  const TempDir scratch;
  Words words = Job(source, invocation).command(scratch);
  if (!invocation.output.empty()) words = words + Words{"-o", invocation.output};
  if (!invocation.dependency_file.empty()) words = words + Words{"-MF", invocation.dependency_file};
  if (!invocation.dependency_target.empty()) words = words + Words{"-MT", invocation.dependency_target};
  return sandbox::run({.arguments = words, .descriptors = {{STDOUT_FILENO, STDOUT_FILENO}}});
}

}  // namespace cairn::toolchain
