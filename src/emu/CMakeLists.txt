find_package(Boost REQUIRED CONFIG COMPONENTS context)

# The records of events and profiles, for programs that read an emulator's output without holding one.
add_library(cairn_events STATIC events.cpp host/call_record.cpp profile/records.cpp)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
target_link_libraries(cairn_events PUBLIC cairn_base PRIVATE PkgConfig::sodium)
cairn_use_precompiled(cairn_events libraries)

# The timing model, which its tests also drive without an emulator.
file(GLOB timing_sources CONFIGURE_DEPENDS timing/*.cpp)
add_library(cairn_timing STATIC ${timing_sources})
target_include_directories(cairn_timing PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)
target_link_libraries(cairn_timing PUBLIC cairn_chip)
cairn_use_precompiled(cairn_timing libraries)
cairn_tests(timing LINK cairn_timing)

# The emulator, the ACL runtime and the platform API.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/emu/(events|host/call_record|profile/records)\\.cpp$")
list(REMOVE_ITEM sources ${timing_sources})
add_library(ascendcl SHARED ${sources})
cairn_use_precompiled(ascendcl libraries)
target_link_libraries(ascendcl PRIVATE cairn_timing)
target_include_directories(ascendcl PUBLIC ${PROJECT_SOURCE_DIR}/sdk/include)
target_compile_options(ascendcl PUBLIC -fno-strict-aliasing)
# Unoptimised, clang 19 corrupts a __bf16 that one call returns and the next takes, unless this selector is off.
target_compile_options(ascendcl INTERFACE "SHELL:-mllvm -fast-isel=false")
target_link_libraries(ascendcl PRIVATE cairn_events cairn_chip cairn_tensor cairn_simd Boost::context)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It is never unloaded, because its signal handlers stay installed.
target_link_options(ascendcl PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(ascendcl PROPERTIES LINK_DEPENDS ${exports})

cairn_benchmark(emulator LINK ascendcl fmt::fmt)
cairn_tests(emu LINK ascendcl cairn_events cairn_tensor)
if(TARGET emu_tests)
  # The library exports none of these.
  target_sources(emu_tests PRIVATE check/global_shadow.cpp check/strided_shadow.cpp host/information.cpp
                                   host/provenance.cpp)
endif()
foreach(suite cube highlevel matmul)
  cairn_tests(${suite} LINK ascendcl cairn_events cairn_tensor)
endforeach()
cairn_tests(vector LINK ascendcl cairn_events cairn_tensor)
if(TARGET vector_tests)
  target_compile_definitions(vector_tests PRIVATE CAIRN_COMPILER="${CMAKE_CXX_COMPILER}")
endif()
