dpucheck_layer(cli)
target_link_libraries(dpucheck_cli PUBLIC dpucheck_live PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
