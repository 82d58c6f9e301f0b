# Cairn is built with clang, as kernels are: `half` and `bfloat16_t` are its built-in types.
if(NOT CMAKE_CXX_COMPILER)
  find_program(CAIRN_CLANG NAMES clang++-19 clang++-20 clang++-21 clang++-18 clang++-17 clang++)
  if(NOT CAIRN_CLANG)
    message(FATAL_ERROR "Cairn needs clang 17 or later. `make deps` installs it and the libraries.")
  endif()
  set(CMAKE_CXX_COMPILER ${CAIRN_CLANG})
endif()

find_program(CAIRN_CCACHE ccache)
if(CAIRN_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CAIRN_CCACHE})
endif()
