cairn_module(toolchain LINK cairn_sandbox)
set_source_files_properties(toolkit.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_BUILD_COMPILER="${CMAKE_CXX_COMPILER}")
cairn_program(bisheng toolkit/bin LINK cairn_toolchain)
cairn_tests(toolchain LINK cairn_toolchain)
