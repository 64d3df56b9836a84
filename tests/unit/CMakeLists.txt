find_package(doctest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dpucheck-unit-tests ${sources})
target_compile_definitions(dpucheck-unit-tests PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
target_link_libraries(dpucheck-unit-tests PRIVATE dpucheck_debug doctest::doctest)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(dpucheck-unit-tests PRIVATE -O0) # Optimising the assertions takes longer than running them.
