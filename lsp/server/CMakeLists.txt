dpucheck_layer(server)
target_link_libraries(dpucheck_server PUBLIC dpucheck_check dpucheck_framing PRIVATE deps::asio nlohmann_json::nlohmann_json)
