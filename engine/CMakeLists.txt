dpucheck_layer(engine)
dpucheck_embed(engine isa_table ${CMAKE_CURRENT_SOURCE_DIR}/isa/isa-encodings.tsv)
target_link_libraries(dpucheck_engine PUBLIC dpucheck_base)
