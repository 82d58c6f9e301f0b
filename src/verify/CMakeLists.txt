cairn_module(verify LINK cairn_tensor cairn_simd)
# Packing the scalar counters of these SIMD loops into vectors slows them down.
set_source_files_properties(float_scan.cpp PROPERTIES COMPILE_OPTIONS -fno-slp-vectorize)
cairn_tests(verify LINK cairn_verify)
cairn_benchmark(compare LINK cairn_verify)
