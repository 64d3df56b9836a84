add_compile_definitions(DPUCHECK_VERSION="${PROJECT_VERSION}")
add_subdirectory(check)
add_subdirectory(live)
add_subdirectory(debug)
