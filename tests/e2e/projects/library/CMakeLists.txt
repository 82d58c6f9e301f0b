# ascendc_library, with a workspace and a tiling struct.
cmake_minimum_required(VERSION 3.16)
project(library LANGUAGES CXX)
set(SOC_VERSION Ascend910B2 CACHE STRING "")
include($ENV{ASCEND_HOME_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

ascendc_library(kernels STATIC kernel.cpp cube_kernel.cpp)
ascendc_include_directories(kernels PRIVATE include)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE HAVE_TILING $<$<BOOL:0>:BROKEN>)
ascendc_compile_options(kernels PRIVATE -DOFFSET=100 -forward-options-to-host-compiler -g)

add_executable(demo main.cpp)
target_include_directories(demo PRIVATE include)
target_link_libraries(demo PRIVATE host_intf_pub kernels tiling_api)
