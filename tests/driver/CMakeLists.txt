add_executable(dpucheck-test-dpu main.cpp)
target_link_libraries(dpucheck-test-dpu PRIVATE dpucheck_adapters)
