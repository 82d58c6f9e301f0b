pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.66)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
cairn_module(http LINK cairn_sandbox PkgConfig::curl PkgConfig::microhttpd)
