dpucheck_layer(rules)
file(GLOB builtin_rules CONFIGURE_DEPENDS builtin/*.yaml)
dpucheck_embed(rules builtin_rules ${builtin_rules})
target_link_libraries(dpucheck_rules PUBLIC dpucheck_engine PRIVATE deps::yaml)

# The built-in rules' YAML is parsed while building, by a program that is no part of the library.
add_subdirectory(preparse)
set_source_files_properties(preparse/main.cpp PROPERTIES HEADER_FILE_ONLY ON)
add_custom_command(OUTPUT builtin_nodes.inc
    COMMAND dpucheck_preparse builtin_nodes.inc ${builtin_rules}
    DEPENDS dpucheck_preparse ${builtin_rules}
    VERBATIM)
target_sources(dpucheck_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_nodes.inc)
