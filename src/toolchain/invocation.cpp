#include "toolchain/invocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

void check_architecture(std::string_view name) {
  const std::string lower = to_lower(name);
  if (!is_any(lower, {"dav-2201", "dav-c220", "dav-c220-vec", "dav-c220-cube"}) &&
      !starts_with_any(lower, {"ascend910b", "ascend910_93"})) {
    throw NotSupportedError(fmt::format("not supported by Cairn: architecture {}", name));
  }
}

std::optional<Language> language_named(std::string_view name) {
  if (is_any(name, {"asc", "cce"})) return Language::kAscendC;
  if (is_any(name, {"c++", "cpp", "cc", "cxx", "C"})) return Language::kCpp;
  return name == "c" ? std::optional(Language::kC) : std::nullopt;
}

class Parser {
 public:
  explicit Parser(const std::vector<std::string>& arguments) : arguments_(arguments) {}

  Invocation parse() {
    for (; at_ < arguments_.size(); ++at_) {
      const std::string& word = arguments_[at_];
      if (word.empty()) continue;
      if (!word.starts_with('-')) {
        add_file(word);
      } else if (!take_vendor_option(word) && !take_driver_option(word) && !take_link_option(word)) {
        take_compile_option(word);
      }
    }
    for (Source& source : result_.sources) {
      if (all_are_ascend_c_ && source.language == Language::kCpp) source.language = Language::kAscendC;
    }
    // CMake passes -dc to the link too, which has no source.
    if (result_.links_across_files && result_.goal == Invocation::Goal::kLink && result_.link_inputs.empty()) {
      result_.goal = Invocation::Goal::kCompile;
    }
    return std::move(result_);
  }

 private:
  /// The value of `option`, whether joined to it, after = or in the next word.
  std::string value_of(std::string_view option) {
    const std::string& word = arguments_[at_];
    const bool has_equals = option.starts_with("--") && word.size() > option.size();
    if (word != option) return word.substr(option.size() + (has_equals ? 1 : 0));
    if (++at_ == arguments_.size()) throw InputError(fmt::format("{} needs a value", option));
    return arguments_[at_];
  }

  void add_file(const fs::path& path) {
    const std::string extension = path.has_extension() ? path.extension().string().substr(1) : "";
    const bool is_binary =
        is_any(extension, {"o", "obj", "a", "so"}) || path.string().find(".so.") != std::string::npos;
    const std::optional<Language> language = forced_language_ ? forced_language_ : language_named(extension);
    if (language && !is_binary) {
      result_.sources.push_back({path, *language, result_.link_arguments.size()});
    } else if (extension == "aicpu") {
      throw NotSupportedError("not supported by Cairn: AI CPU kernels");
    } else {
      result_.link_inputs.push_back(path);
    }
    result_.link_arguments.push_back(path);
  }

  bool take_vendor_option(const std::string& word) {
    for (const std::string_view option : {"--npu-arch", "--npu-soc", "--cce-aicore-arch", "--cce-soc-version"}) {
      if (word.starts_with(option)) {
        const std::string name = value_of(option);
        check_architecture(name);
        if (name == "dav-c220-vec") result_.only_build = Build::kVector;
        if (name == "dav-c220-cube") result_.only_build = Build::kCube;
        return true;
      }
    }
    if (is_any(word, {"--asc-aicore-lang", "--cce-aicore-lang"})) all_are_ascend_c_ = true;
    if (word == "--cce-auto-sync" || word.starts_with("--cce-auto-sync=")) take_auto_sync(word);
    if (word == "-mllvm") value_of(word);
    if (is_any(word, {"-lib", "--cce-build-static-lib"})) result_.goal = Invocation::Goal::kArchive;
    if (word == "--enable-simt") throw NotSupportedError("not supported by Cairn: SIMT");
    if (word == "-dc") result_.links_across_files = true;
    return is_any(word, {"-mllvm", "-lib", "-dc", "--sanitizer"}) ||
           starts_with_any(word, {"--cce-", "--asc-", "--npu-", "-Xaicore-", "-Xhost-", "--run-mode"});
  }

  void take_auto_sync(const std::string& word) {
    if (!is_any(word, {"--cce-auto-sync", "--cce-auto-sync=on", "--cce-auto-sync=off"})) {
      throw InputError(fmt::format("{}: the value must be on or off", word));
    }
    result_.auto_sync_off = word.ends_with("=off");
  }

  bool take_driver_option(const std::string& word) {
    if (word == "-c") {
      if (result_.goal == Invocation::Goal::kLink) result_.goal = Invocation::Goal::kCompile;
    } else if (word.starts_with("--cairn-launchers")) {
      result_.launchers_folder = value_of("--cairn-launchers");
    } else if (word.starts_with("-o")) {
      result_.output = value_of("-o");
    } else if (word.starts_with("-x")) {
      const std::string name = value_of("-x");
      forced_language_ = language_named(name);
      if (!forced_language_ && name != "none") throw NotSupportedError("not supported by Cairn: language " + name);
      // The vendor's driver takes -xasc after the file too.
      all_are_ascend_c_ = all_are_ascend_c_ || (forced_language_ == Language::kAscendC && !result_.sources.empty());
    } else if (is_any(word, {"-MD", "-MMD"})) {
      result_.wants_dependency_file = true;
    } else if (word.starts_with("-MF")) {
      result_.dependency_file = value_of("-MF");
    } else if (starts_with_any(word, {"-MT", "-MQ"})) {
      result_.dependency_target = value_of(word.substr(0, 3));
    } else {
      return word == "-MP";
    }
    return true;
  }

  bool take_link_option(const std::string& word) {
    std::vector<std::string>& link = result_.link_arguments;
    if (is_any(word, {"-L", "-l", "-Xlinker", "-z", "-u", "-T", "-rpath"})) {
      link.insert(link.end(), {word, value_of(word)});
      return true;
    }
    const bool is_for_both = starts_with_any(word, {"-pthread", "-fopenmp", "-fsanitize", "-stdlib", "--gcc-", "-m",
                                                    "--sysroot", "--target", "--coverage"}) ||
                             word == "-v";
    const bool is_link_only =
        starts_with_any(word, {"-L", "-l", "-Wl,", "-shared", "--shared", "-static", "-fuse-ld"}) ||
        is_any(word, {"-rdynamic", "-pie", "-no-pie", "-s", "-r", "-nostdlib"});
    if (is_for_both || is_link_only) link.push_back(word);
    return is_link_only;
  }

  void take_compile_option(const std::string& word) {
    std::vector<std::string>& flags = result_.compile_flags;
    if (is_any(word, {"-E", "-S", "-M", "-MM", "-fsyntax-only"})) result_.goal = Invocation::Goal::kOther;
    for (const std::string option : {"-I", "-isystem", "-iquote", "-D", "-U"}) {
      if (!word.starts_with(option)) continue;
      const std::string value = value_of(option);
      const bool is_folder = option != "-D" && option != "-U";
      if (is_folder) result_.include_folders.push_back(fs::weakly_canonical(fs::absolute(fs::path(".") / value)));
      flags.push_back(option + (is_folder ? result_.include_folders.back().string() : value));
      return;
    }
    flags.push_back(word);
    if (is_any(word, {"-include", "-imacros", "-idirafter", "-Xclang", "-Xpreprocessor", "-isysroot", "-target"})) {
      flags.push_back(value_of(word));
    }
  }

  const std::vector<std::string>& arguments_;
  std::size_t at_ = 0;
  std::optional<Language> forced_language_;
  bool all_are_ascend_c_ = false;
  Invocation result_;
};

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::vector<fs::path> linked_files(const Invocation& invocation) {
  std::vector<std::string> words;
  std::vector<fs::path> files = invocation.link_inputs;
  for (const std::string& argument : invocation.link_arguments) {
    if (!argument.starts_with("-Wl,")) {
      words.push_back(argument);
      continue;
    }
    for (const std::string& piece : split(argument.substr(4), ',')) {
      words.push_back(piece);
      files.emplace_back(piece);
    }
  }
  const auto values_of = [&](std::string_view option) {
    std::vector<std::string> values;
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (!words[at].starts_with(option)) continue;
      values.push_back(words[at] == option && at + 1 < words.size() ? words[at + 1] : words[at].substr(option.size()));
    }
    return values;
  };
  for (const fs::path folder : values_of("-L")) {
    for (const std::string& name : values_of("-l")) {
      if (name.starts_with(':')) files.push_back(folder / name.substr(1));
      files.insert(files.end(), {folder / ("lib" + name + ".so"), folder / ("lib" + name + ".a")});
    }
  }
  std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
  return files;
}

std::vector<std::string> expand_response_files(const std::vector<std::string>& arguments) {
  std::vector<std::string> expanded;
  for (const std::string& argument : arguments) {
    const bool is_file = argument.starts_with('@') && fs::is_regular_file(argument.substr(1));
    const std::vector<std::string> words = is_file ? split_words(read_file(argument.substr(1))) : std::vector{argument};
    expanded.insert(expanded.end(), words.begin(), words.end());
  }
  return expanded;
}

Invocation parse_invocation(const std::vector<std::string>& arguments) { return Parser(arguments).parse(); }

}  // namespace cairn::toolchain
