# Builds every operator under csrc/ops into one library, which registers them with PyTorch when it is loaded.
cmake_minimum_required(VERSION 3.16)

if(NOT DEFINED ENV{ASCEND_HOME_PATH})
  message(FATAL_ERROR "ASCEND_HOME_PATH is not set. Source the toolkit's set_env.sh first.")
endif()
set(toolkit $ENV{ASCEND_HOME_PATH})
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
set(CMAKE_CXX_COMPILER ${toolkit}/${processor}-linux/ccec_compiler/bin/bisheng)
set(CMAKE_DEPENDS_USE_COMPILER OFF)  # CMake finds the headers itself, and asks bisheng for no dependency files.
project(cann_bench LANGUAGES CXX)

set(NPU_ARCHITECTURE dav-2201 CACHE STRING "The value of bisheng's --npu-arch")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# ask_python(VARIABLE EXPRESSION)
function(ask_python variable expression)
  execute_process(COMMAND python3 -c "import importlib.util, sysconfig; print(${expression})"
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Cannot find ${variable}. Is it installed for python3?")
  endif()
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

# The packages are found without importing them, which takes seconds. Conda keeps PyTorch's headers in its prefix.
ask_python(torch "importlib.util.find_spec('torch').submodule_search_locations[0]")
ask_python(torch_npu "importlib.util.find_spec('torch_npu').submodule_search_locations[0]")
ask_python(python_include "sysconfig.get_path('include')")
find_path(torch_include ATen/ATen.h PATHS ${torch}/include ${python_include}/.. NO_DEFAULT_PATH)

# Ascend C: the kernels, their tiling and their launches.
file(GLOB kernel_sources CONFIGURE_DEPENDS csrc/ops/*/op_kernel/*.cpp)
add_library(kernels OBJECT ${kernel_sources})
target_compile_options(kernels PRIVATE -O2 --npu-arch=${NPU_ARCHITECTURE} -xasc)
target_include_directories(kernels PRIVATE csrc ${toolkit}/include)

# Plain C++: the PyTorch operators.
file(GLOB plugin_sources CONFIGURE_DEPENDS csrc/ops/*/op_plugin/*.cpp)
add_library(cann_bench SHARED ${plugin_sources} $<TARGET_OBJECTS:kernels>)
target_include_directories(cann_bench PRIVATE csrc)
target_include_directories(cann_bench SYSTEM PRIVATE
  ${torch_include} ${torch_include}/torch/csrc/api/include ${torch_npu}/include ${python_include} ${toolkit}/include)
target_link_directories(cann_bench PRIVATE ${torch}/lib ${torch_npu}/lib ${toolkit}/lib64)
target_link_libraries(cann_bench PRIVATE torch_cpu c10 torch_npu ascendcl platform register tiling_api runtime)
