# Projects include this file from one of several folders of the vendor's toolkit.
include("${CMAKE_CURRENT_LIST_DIR}/../../../lib64/cmake/ascendc.cmake")
