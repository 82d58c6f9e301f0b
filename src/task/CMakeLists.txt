pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
cairn_module(task LINK cairn_tensor PkgConfig::yaml PkgConfig::sodium)
cairn_tests(task LINK cairn_task)
