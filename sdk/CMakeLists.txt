# Lays out the toolkit-shaped folder, with the stand-in torch_npu inside it.
set(toolkit cairn/toolkit)
set(torch_npu ${toolkit}/python/torch_npu)

install(TARGETS ascendcl DESTINATION ${toolkit}/lib64)
set(forwarding_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
cairn_forwarding_headers(${CMAKE_CURRENT_SOURCE_DIR}/toolkit/headers.txt ${forwarding_headers})
install(DIRECTORY ${forwarding_headers} include DESTINATION ${toolkit})

# What the headers declare, so that the compiler driver can leave out those that a file does not use.
add_executable(list_declarations ${PROJECT_SOURCE_DIR}/tools/list_declarations.cpp)
target_link_libraries(list_declarations PRIVATE cairn_toolchain)
set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
set(declarations ${CMAKE_CURRENT_BINARY_DIR}/declarations.txt)
add_custom_command(OUTPUT ${declarations} DEPENDS list_declarations DEPFILE ${declarations}.d VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++17 -E -dD -I${headers} -I${forwarding_headers} -o ${declarations}.ii
          -MD -MT ${declarations} -MF ${declarations}.d ${CMAKE_CURRENT_SOURCE_DIR}/toolkit/public_headers.h
  COMMAND list_declarations ${declarations}.ii ${declarations})
add_custom_target(declarations ALL DEPENDS ${declarations})
install(FILES ${declarations} DESTINATION ${toolkit})

install(DIRECTORY toolkit/cmake DESTINATION ${toolkit}/lib64)
install(FILES toolkit/cairn_gdb.py toolkit/set_env.sh toolkit/unsupported.txt DESTINATION ${toolkit})
install(FILES toolkit/setenv.bash DESTINATION ${toolkit}/bin)
foreach(folder ${CMAKE_SYSTEM_PROCESSOR}-linux compiler tools)
  install(PROGRAMS toolkit/bisheng.sh DESTINATION ${toolkit}/${folder}/ccec_compiler/bin RENAME bisheng)
  install(FILES toolkit/ascendc.cmake DESTINATION ${toolkit}/${folder}/tikcpp/ascendc_kernel_cmake)
endforeach()

# A wheel cannot hold symbolic links, so the other names that projects link or load are libraries of their own.
function(cairn_runtime_alias name folder path_to_runtime)
  add_library(alias_${name} SHARED toolkit/alias.cpp)
  target_link_libraries(alias_${name} PRIVATE ascendcl)
  target_link_options(alias_${name} PRIVATE LINKER:--no-as-needed)
  set_target_properties(alias_${name} PROPERTIES
    OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN/${path_to_runtime} EXPORT_COMPILE_COMMANDS OFF)
  install(TARGETS alias_${name} DESTINATION ${folder})
endfunction()

foreach(name acl_rt runtime platform tiling_api register graph_base unified_dlog ascendalog c_sec)
  cairn_runtime_alias(${name} ${toolkit}/lib64 .)
endforeach()
cairn_runtime_alias(torch_npu ${torch_npu}/lib ../../../lib64)

install(DIRECTORY torch_npu/include torch_npu/cmake DESTINATION ${torch_npu})
# torch_npu's headers include ACL's, also in builds that name no toolkit folder.
install(DIRECTORY include/acl DESTINATION ${torch_npu}/include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/python/torch_npu ${PROJECT_SOURCE_DIR}/python/triton
        DESTINATION ${toolkit}/python PATTERN __pycache__ EXCLUDE)
# With this record `import torch` loads the device by itself, as it does the vendor's.
install(DIRECTORY torch_npu/metadata/ DESTINATION ${toolkit}/python/torch_npu.egg-info)
