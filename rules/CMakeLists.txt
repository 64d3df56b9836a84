dpucheck_layer(rules)
file(GLOB builtin_rules CONFIGURE_DEPENDS builtin/*.yaml)
dpucheck_embed(rules builtin_rules ${builtin_rules})
target_link_libraries(dpucheck_rules PUBLIC dpucheck_engine PRIVATE deps::yaml)
