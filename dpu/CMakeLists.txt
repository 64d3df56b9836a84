dpucheck_layer(dpu)
dpucheck_embed(dpu isa_table ${CMAKE_CURRENT_SOURCE_DIR}/isa/isa-encodings.tsv)
target_link_libraries(dpucheck_dpu PUBLIC dpucheck_base)
