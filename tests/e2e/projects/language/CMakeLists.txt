# CMake's ASC language: device code across files in a static library, behind a shared one, behind a C++ program.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
find_package(ASC REQUIRED)
project(language LANGUAGES ASC CXX)

add_library(helper STATIC helper.asc)
target_compile_options(helper PUBLIC $<$<COMPILE_LANGUAGE:ASC>:-dc>)
add_library(kernel SHARED kernel.asc)
target_link_libraries(kernel PRIVATE helper tiling_api platform)

add_executable(demo main.cpp)
target_include_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/include)
target_link_libraries(demo PRIVATE kernel ascendcl)
