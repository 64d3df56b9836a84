dpucheck_layer(dap)
target_link_libraries(dpucheck_dap PUBLIC dpucheck_debug dpucheck_framing PRIVATE deps::diff)
dpucheck_optimise_lightly(dpucheck_dap)
