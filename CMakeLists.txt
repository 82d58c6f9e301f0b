cmake_minimum_required(VERSION 3.25)
include(cmake/FindClang.cmake)
project(cairn VERSION 0.1.0 LANGUAGES CXX)

option(CAIRN_TESTS "Build the tests" OFF)
option(CAIRN_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/Settings.cmake)
include(cmake/PrecompiledHeaders.cmake)
include(cmake/Modules.cmake)
include(cmake/ForwardingHeaders.cmake)

# Each folder depends only on those before it.
foreach(folder base tensor chip emu tile verify task sandbox http toolchain eval report store sketch generate mcp server cli)
  add_subdirectory(src/${folder})
endforeach()

# Lets programs in the build tree find their data, as they do once installed.
foreach(folder chips tasks examples runtime knowledge skills)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
endforeach()

add_subdirectory(sdk)
install(DIRECTORY chips tasks examples runtime knowledge skills DESTINATION cairn
        REGEX "/(build|dist|__pycache__|[^/]*\\.egg-info|[^/]*\\.so)$" EXCLUDE)
