dpucheck_layer(framing)
target_link_libraries(dpucheck_framing PUBLIC dpucheck_base nlohmann_json::nlohmann_json PRIVATE deps::asio)
