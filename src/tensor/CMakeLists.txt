cairn_module(tensor LINK cairn_base cairn_simd)
cairn_tests(tensor LINK cairn_tensor)
