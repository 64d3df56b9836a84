add_executable(dpucheck_preparse main.cpp ../yaml_tree.cpp ../mistakes.cpp ${PROJECT_SOURCE_DIR}/engine/text.cpp)
set_target_properties(dpucheck_preparse PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(dpucheck_preparse PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(dpucheck_preparse PRIVATE deps::yaml)
