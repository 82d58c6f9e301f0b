# Stands in for PyTorch's own package file, which fails on conda's builds, and on CUDA builds where there is no
# CUDA toolkit. It describes the CPU libraries of the torch that the build's Python imports.
if(Python3_EXECUTABLE)
  set(_cairn_python ${Python3_EXECUTABLE})
elseif(Python_EXECUTABLE)
  set(_cairn_python ${Python_EXECUTABLE})
else()
  set(_cairn_python python3)
endif()
execute_process(COMMAND ${_cairn_python} ${CMAKE_CURRENT_LIST_DIR}/../../_backend.py --cmake
                OUTPUT_VARIABLE _cairn_torch OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE _cairn_status)
if(NOT _cairn_status EQUAL 0)
  message(FATAL_ERROR "${_cairn_python} has no usable PyTorch.")
endif()
list(POP_FRONT _cairn_torch Torch_VERSION TORCH_INSTALL_PREFIX TORCH_CXX_FLAGS)
set(TORCH_INCLUDE_DIRS ${_cairn_torch})
set(TORCH_VERSION ${Torch_VERSION})
set(TORCH_LIBRARY ${TORCH_INSTALL_PREFIX}/lib/libtorch_cpu.so)
set(TORCH_FOUND TRUE)

foreach(_cairn_library c10 torch_cpu)
  if(NOT TARGET ${_cairn_library})
    add_library(${_cairn_library} SHARED IMPORTED)
    set_target_properties(${_cairn_library} PROPERTIES
      IMPORTED_LOCATION ${TORCH_INSTALL_PREFIX}/lib/lib${_cairn_library}.so)
  endif()
endforeach()
if(NOT TARGET torch)
  add_library(torch INTERFACE IMPORTED)
  set_target_properties(torch PROPERTIES
    INTERFACE_LINK_LIBRARIES "torch_cpu;c10"
    INTERFACE_INCLUDE_DIRECTORIES "${TORCH_INCLUDE_DIRS}"
    INTERFACE_COMPILE_OPTIONS "${TORCH_CXX_FLAGS}")
endif()
set(TORCH_LIBRARIES torch)
