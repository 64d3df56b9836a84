dpucheck_layer(check)
target_link_libraries(dpucheck_check PUBLIC dpucheck_adapters Threads::Threads)
