add_compile_definitions(DPUCHECK_VERSION="${PROJECT_VERSION}")
add_subdirectory(framing)
add_subdirectory(cli)
add_subdirectory(server)
add_subdirectory(dap)

add_executable(dpucheck-lsp main.cpp)
target_link_libraries(dpucheck-lsp PRIVATE dpucheck_cli dpucheck_server dpucheck_dap)
if(DPUCHECK_STATIC)
    # With plain -static, the first exception costs milliseconds: it sorts every unwind table.
    target_link_options(dpucheck-lsp PRIVATE -static-pie)
endif()
