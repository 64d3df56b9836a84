dpucheck_layer(adapters)
target_compile_definitions(dpucheck_adapters PRIVATE DPUCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(dpucheck_adapters
    PUBLIC dpucheck_rules dpucheck_simulator
    nlohmann_json::nlohmann_json
    PRIVATE deps::dwarf deps::compression deps::tree_sitter c_grammar)
