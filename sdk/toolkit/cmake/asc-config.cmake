# find_package(ASC): makes the language ASC known to project() and enable_language().
get_filename_component(CAIRN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/modules")
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "${CAIRN_TOOLKIT}")
endif()

# Projects link tiling_api, platform and their like by name.
link_directories("${CAIRN_TOOLKIT}/lib64")

# The vendor's package also holds the commands of aclnn projects.
foreach(cairn_command npu_op_package npu_op_package_add npu_op_code_gen npu_op_library npu_op_kernel_sources
                      npu_op_kernel_library npu_op_kernel_options npu_op_device_tiling_library)
  function(${cairn_command})
    message(FATAL_ERROR "not supported by Cairn: aclnn projects")
  endfunction()
endforeach()
