dpucheck_layer(engine)
dpucheck_embed(engine isa_table ${CMAKE_CURRENT_SOURCE_DIR}/isa-encodings.tsv)
