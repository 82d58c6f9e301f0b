pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
find_package(ZLIB REQUIRED)
cairn_module(eval LINK cairn_toolchain cairn_task cairn_verify cairn_chip cairn_events PkgConfig::archive ZLIB::ZLIB)
cairn_tests(eval LINK cairn_eval)
