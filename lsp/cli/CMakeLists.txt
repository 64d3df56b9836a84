dpucheck_layer(cli)
target_link_libraries(dpucheck_cli PUBLIC dpucheck_live PRIVATE dpucheck_debug CLI11::CLI11 nlohmann_json::nlohmann_json)
dpucheck_optimise_lightly(dpucheck_cli)
