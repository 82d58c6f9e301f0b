is_compile_on_910_95 = False
