// Which functions of a module run on the device, and whose source each of their instructions came from.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "toolchain/ir_reader.h"

namespace cairn::toolchain {

/// True for a function that libascendcl.so defines for the Ascend C headers.
[[nodiscard]] bool is_emulator_entry(const ir::Function& function);

/// True for `__global__` and `__aicore__` functions, also where they are only declared.
[[nodiscard]] bool is_marked_for_device(const ir::Function& function);

/// The names in `pending`, and all that they lead to. It goes on only from those that `follows` accepts.
[[nodiscard]] std::set<std::string_view> find_reached(const ir::Module& module, ir::Views pending,
                                                      const std::function<bool(std::string_view)>& follows = {});

/// The marked functions, those that call the device API, and all that they lead to, through tables of functions too.
[[nodiscard]] std::unordered_set<const ir::Function*> find_device_functions(const ir::Module& module);

/// True for the function of cairn/launch.h that the emulator calls to run a block.
[[nodiscard]] bool is_block_entry(const ir::Function& function);

/// True if only the run can tell whether the call stays in device code. Inline assembly never does.
[[nodiscard]] bool may_leave_device_code(const ir::Instruction& call, const ir::Module& module);

struct SourceNames {
  std::string sdk_folder;  ///< Where Cairn's headers are, with the last slash.
  /// The values of -fmacro-prefix-map, "OLD=NEW", which change what __builtin_FILE gives.
  std::vector<std::string> prefix_maps;
};

struct Origin {
  /// The innermost of the user's own places, named as a Site names it. Empty if there is none.
  std::string file;
  std::uint32_t line = 0;
  bool is_users = false;           ///< The user wrote it, and no header that the user called.
  bool is_api = false;             ///< It is part of an API call, which has a price of its own.
  bool is_checked_access = false;  ///< It is part of GetValue, SetValue or their like.
};

class Origins {
 public:
  Origins(const ir::Module& module, const SourceNames& names) : module_(module), names_(names) {}

  [[nodiscard]] const Origin& at(std::string_view location);

 private:
  [[nodiscard]] std::string site_name(const std::string& file) const;

  const ir::Module& module_;
  const SourceNames& names_;
  std::unordered_map<std::string_view, Origin> known_;
};

}  // namespace cairn::toolchain
