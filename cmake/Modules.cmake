# How a folder of src/ becomes a library, with its tests and benchmarks.

# cairn_module(NAME [LINK library...])
# Builds the sources under the current folder as the static library cairn_NAME.
function(cairn_module name)
  cmake_parse_arguments(arg "" "" "LINK" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cairn_${name} STATIC ${sources})
  target_include_directories(cairn_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(cairn_${name} PUBLIC ${arg_LINK})
endfunction()

# cairn_tests(NAME [LINK library...])
# Builds tests/NAME/*.cpp as the program NAME_tests.
function(cairn_tests name)
  cmake_parse_arguments(arg "" "" "LINK" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(NOT CAIRN_TESTS OR NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_compile_options(${name}_tests PRIVATE -O0)  # Tests take longer to optimise than to run.
  target_compile_definitions(${name}_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

# cairn_benchmark(NAME [LINK library...])
# Builds bench/NAME.cpp as the program NAME_bench.
function(cairn_benchmark name)
  cmake_parse_arguments(arg "" "" "LINK" ${ARGN})
  if(NOT CAIRN_BENCHMARKS)
    return()
  endif()
  add_executable(${name}_bench ${PROJECT_SOURCE_DIR}/bench/${name}.cpp)
  target_link_libraries(${name}_bench PRIVATE ${arg_LINK} benchmark::benchmark)
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endfunction()
