dpucheck_layer(adapters)
dpucheck_embed(adapters page_style ${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.css)
target_compile_definitions(dpucheck_adapters PRIVATE DPUCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(dpucheck_adapters
    PUBLIC dpucheck_rules dpucheck_simulator
    nlohmann_json::nlohmann_json
    PRIVATE deps::dwarf deps::compression deps::diff deps::tree_sitter c_grammar)
