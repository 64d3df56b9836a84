# Gathers the licence notices of everything that is linked into dpucheck-lsp, from the packages that built it.
# Run by the build as: cmake -DOUTPUT= -DPREFACE= -DCOMPILER= -DGRAMMAR= -DJSON= -DASIO= -DDTL= -DCLI11= -P notices.cmake
cmake_minimum_required(VERSION 3.22)

file(READ "${PREFACE}" notices)
string(REPEAT "=" 78 rule)

function(add_section title text)
    set(notices "${notices}\n${rule}\n${title}\n${rule}\n\n${text}" PARENT_SCOPE)
endfunction()

# Adds the copyright file of the Debian package that owns the file at `path`.
function(add_owner_of name path)
    file(REAL_PATH "${path}" path)
    execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX REPLACE ": /.*" "" owner "${owner}")
    string(REGEX REPLACE ":.*" "" package "${owner}")
    if(package AND EXISTS "/usr/share/doc/${package}/copyright")
        execute_process(COMMAND dpkg-query --show [[--showformat=${source:Package} ${source:Version}]] "${owner}"
            OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
        file(READ "/usr/share/doc/${package}/copyright" text)
        add_section("${name} (source package ${source})" "${text}")
    else()
        message(WARNING "No Debian package gives the licence of ${name}. Add it before passing this build on.")
        add_section("${name}" "NOTICE MISSING: this library did not come from a package with a copyright file.\n")
    endif()
    set(notices "${notices}" PARENT_SCOPE)
endfunction()

function(add_library_notice name library)
    execute_process(COMMAND "${COMPILER}" -print-file-name=lib${library}.a
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    add_owner_of("${name}" "${path}")
    set(notices "${notices}" PARENT_SCOPE)
endfunction()

add_library_notice("glibc" c)
add_library_notice("libstdc++ and libgcc" stdc++)
add_library_notice("libdw and libelf" dw)
add_library_notice("bzip2" bz2)
add_library_notice("xz" lzma)
add_library_notice("zstd" zstd)
add_library_notice("zlib" z)
add_library_notice("xxHash" xxhash)
add_library_notice("yaml-cpp" yaml-cpp)
add_library_notice("tree-sitter" tree-sitter)
add_owner_of("nlohmann/json" "${JSON}")
add_owner_of("asio" "${ASIO}")
add_owner_of("dtl" "${DTL}")
add_owner_of("CLI11" "${CLI11}")

file(READ "${GRAMMAR}/package.json" manifest)
string(JSON version GET "${manifest}" version)
file(READ "${GRAMMAR}/LICENSE" text)
add_section("tree-sitter-c (npm package ${version})" "${text}")

# Copyright files only point to the common licences, and a tarball may be unpacked where those are not installed.
string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${notices}")
set(licences "")
foreach(reference IN LISTS references)
    if(EXISTS "${reference}")
        file(REAL_PATH "${reference}" licence)
        list(APPEND licences "${licence}")
    endif()
endforeach()
list(REMOVE_DUPLICATES licences)
list(SORT licences)
foreach(licence IN LISTS licences)
    file(READ "${licence}" text)
    add_section("Text of ${licence}" "${text}")
endforeach()

file(WRITE "${OUTPUT}" "${notices}")
