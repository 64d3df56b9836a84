cmake_minimum_required(VERSION 3.22)
project(dpucheck VERSION 0.2.0 DESCRIPTION "Memory and concurrency checker for UPMEM DPU programs" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(DPUCHECK_STATIC "Link dpucheck-lsp statically, so that it starts fast and runs anywhere" ON)
# Most of the time of the compiler and of clang-tidy goes into standard headers, which this way are read once a folder.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(DPUCHECK_LARGE_UNITS "All layers in two units: a quicker build from clean, which does not enforce the layering" OFF)
option(DPUCHECK_WERROR "Warnings of the compiler are errors" OFF)
option(DPUCHECK_TESTS "Build the unit tests" OFF)

include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${DPUCHECK_WERROR}>:-Werror>)
include(cmake/layers.cmake)

# base <- engine <- rules and simulator <- adapters <- check <- live, debug and server <- cli and dap
add_subdirectory(base)
add_subdirectory(engine)
add_subdirectory(simulator)
add_subdirectory(rules)
add_subdirectory(adapters)
add_subdirectory(lsp)
add_subdirectory(tools)

if(DPUCHECK_TESTS)
    add_subdirectory(tests/unit)
    add_subdirectory(tests/driver)
endif()
if(DPUCHECK_TESTS OR DPUCHECK_FUZZ)
    add_subdirectory(tests/fuzz)
endif()

include(cmake/install.cmake OPTIONAL)
