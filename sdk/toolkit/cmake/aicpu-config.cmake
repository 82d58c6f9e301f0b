# find_package(AICPU)
message(FATAL_ERROR "not supported by Cairn: AI CPU kernels")
