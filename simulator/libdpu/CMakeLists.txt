# What is loaded into a host or started beside it. The one executable carries their bytes, as dpucheck_host_images.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
add_link_options(-s)

function(dpucheck_old_glibc_part name version)
    add_library(old_${name} SHARED newer_symbols.c)
    set_target_properties(old_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version} C_VISIBILITY_PRESET default
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/old)
endfunction()
dpucheck_old_glibc_part(pthread 0)
dpucheck_old_glibc_part(dl 2)
set(CMAKE_SKIP_BUILD_RPATH ON)

add_library(dpucheck-libdpu MODULE blocks.c buffers.c callbacks.c callers.c connection.c copies.c heap.c jobs.c
    lacking.c launches.c loans.c prepared.c process.c profile.c programs.c python.c queues.c sets.c status.c)
target_link_libraries(dpucheck-libdpu PRIVATE old_pthread old_dl)
# A host's own function may have one of the library's names, so only the allocator's are left to the loader.
target_link_options(dpucheck-libdpu PRIVATE
    -Wl,--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/preemptible.list,-z,now,-z,nodelete)

add_library(dpucheck-audit MODULE audit.c)
target_compile_options(dpucheck-audit PRIVATE -ffreestanding -fno-stack-protector)
target_link_options(dpucheck-audit PRIVATE -nostdlib -Wl,-z,defs)

# A static program cannot load a library, so --launch runs this dynamic one.
add_executable(dpucheck-launcher launcher.c)
target_link_libraries(dpucheck-launcher PRIVATE old_dl)

add_library(dpucheck_host_images STATIC)
set_target_properties(dpucheck_host_images PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(name Libdpu Audit Launcher)
    string(TOLOWER dpucheck-${name} target)
    add_custom_command(OUTPUT ${target}.c
        COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:${target}> -DOUTPUT=${target}.c -DNAME=k${name}Image
                -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
        DEPENDS ${target} embed.cmake)
    target_sources(dpucheck_host_images PRIVATE ${target}.c)
endforeach()
