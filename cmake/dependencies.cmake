find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(deps::asio INTERFACE IMPORTED GLOBAL)
target_include_directories(deps::asio INTERFACE ${ASIO_INCLUDE_DIR})

# Makes deps::NAME from pkg-config modules. Their own CMake packages name shared libraries only.
function(dpucheck_import name)
    pkg_check_modules(${name} REQUIRED ${ARGN})
    add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(deps::${name} INTERFACE ${${name}_INCLUDE_DIRS})
    target_link_libraries(deps::${name} INTERFACE ${${name}_LIBRARIES})
endfunction()

dpucheck_import(yaml yaml-cpp)
dpucheck_import(tree_sitter tree-sitter)
dpucheck_import(dwarf libdw libelf zlib libzstd)
# Only the xz, gzip and zstd filters of libarchive are linked, so only their libraries are needed.
dpucheck_import(archive libarchive liblzma zlib libzstd)

# Debian has no package of tree-sitter's C grammar. 0.23.6 is the last release that its runtime accepts.
set(DPUCHECK_DOWNLOADS ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Where packages from npm are unpacked")
set(C_GRAMMAR_DIR ${DPUCHECK_DOWNLOADS}/tree-sitter-c/package)
if(NOT EXISTS ${C_GRAMMAR_DIR}/src/parser.c)
    find_program(NPM npm REQUIRED)
    set(folder ${DPUCHECK_DOWNLOADS}/tree-sitter-c)
    file(MAKE_DIRECTORY ${folder})
    execute_process(COMMAND ${NPM} pack --silent tree-sitter-c@0.23.6
        WORKING_DIRECTORY ${folder} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    file(SHA256 ${folder}/tree-sitter-c-0.23.6.tgz digest)
    if(NOT digest STREQUAL "88175d4425037ec0026233a44f82064a676573b1fd748fc709ae607332151243")
        message(FATAL_ERROR "tree-sitter-c 0.23.6 has an unexpected checksum: ${digest}")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${folder}/tree-sitter-c-0.23.6.tgz DESTINATION ${folder})
endif()
add_library(c_grammar STATIC ${C_GRAMMAR_DIR}/src/parser.c)
target_include_directories(c_grammar PRIVATE ${C_GRAMMAR_DIR}/src)
