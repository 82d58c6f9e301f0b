pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c-html)
cairn_module(server LINK cairn_report cairn_store cairn_http PkgConfig::md4c)
cairn_tests(server LINK cairn_server)
cairn_benchmark(fill_leaderboard LINK cairn_store)
