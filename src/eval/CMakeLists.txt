pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
cairn_module(eval LINK cairn_toolchain cairn_task cairn_verify cairn_chip cairn_events PkgConfig::archive)
cairn_tests(eval LINK cairn_eval)
