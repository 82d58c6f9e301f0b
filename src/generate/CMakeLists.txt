# Its time is spent in evaluations, so like the command line it is not optimised, and shares that precompiled header.
cairn_module(generate PRECOMPILED cli LINK cairn_sketch cairn_report cairn_http)
target_compile_options(cairn_generate PRIVATE -O0)
cairn_tests(generate LINK cairn_generate)
cairn_tests(models LINK cairn_generate)
