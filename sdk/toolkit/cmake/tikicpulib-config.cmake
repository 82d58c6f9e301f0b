# find_package(tikicpulib), the vendor's library for running a kernel on the host. Run mode npu does that here.
message(FATAL_ERROR "not supported by Cairn: tikicpulib (choose run mode npu)")
