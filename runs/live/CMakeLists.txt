dpucheck_layer(live)
target_link_libraries(dpucheck_live PUBLIC dpucheck_check PRIVATE deps::asio)
