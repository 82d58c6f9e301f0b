cairn_module(base LINK fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash Threads::Threads)
target_compile_definitions(cairn_base PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
cairn_tests(base LINK cairn_base)
