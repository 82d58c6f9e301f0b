# CMake needs this file. A trial compilation would only slow each first configuration.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
