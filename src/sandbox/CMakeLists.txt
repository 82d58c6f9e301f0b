pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
cairn_module(sandbox LINK cairn_base PkgConfig::seccomp)
cairn_program(cairn-confine bin LINK cairn_sandbox)
cairn_tests(sandbox LINK cairn_sandbox)
