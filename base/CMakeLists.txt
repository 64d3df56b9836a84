dpucheck_layer(base)
target_link_libraries(dpucheck_base PUBLIC Threads::Threads PRIVATE deps::hash)
