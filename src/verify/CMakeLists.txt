cairn_module(verify LINK cairn_tensor cairn_simd)
cairn_tests(verify LINK cairn_verify)
cairn_benchmark(compare LINK cairn_verify)
