pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
cairn_module(sandbox LINK cairn_base PkgConfig::seccomp)
cairn_program(cairn-confine bin LINK cairn_sandbox)

add_library(cairn_jobs MODULE jobs_library/main.cpp)
target_link_libraries(cairn_jobs PRIVATE cairn_sandbox)
target_link_options(cairn_jobs PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(cairn_jobs PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS cairn_jobs DESTINATION cairn/bin)

cairn_tests(sandbox LINK cairn_sandbox)
add_dependencies(tests cairn-confine cairn_jobs)
