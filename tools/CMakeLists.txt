file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dpucheck-generate EXCLUDE_FROM_ALL ${sources})
target_link_libraries(dpucheck-generate PRIVATE dpucheck_rules nlohmann_json::nlohmann_json)
target_compile_options(dpucheck-generate PRIVATE -O0) # It runs for a moment.
