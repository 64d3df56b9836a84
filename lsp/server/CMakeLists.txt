dpucheck_layer(server)
target_include_directories(dpucheck_server SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
target_link_libraries(dpucheck_server PUBLIC dpucheck_check PRIVATE nlohmann_json::nlohmann_json)
