find_package(CLI11 REQUIRED)
cairn_precompile(cli FLAGS -O0 -fPIC LINK CLI11::CLI11)
cairn_module(cli PRECOMPILED cli LINK cairn_mcp cairn_server CLI11::CLI11)
cairn_program(cairn bin LINK cairn_cli)
cairn_tests(cli LINK cairn_cli)
# Optimising the argument parser would take longer than all the rest of a command's build.
target_compile_options(cairn_cli PUBLIC -O0)
