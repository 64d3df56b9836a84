dpucheck_layer(live)
target_link_libraries(dpucheck_live PUBLIC dpucheck_check PRIVATE deps::asio)

# A static program cannot load libdpu, so --launch runs this dynamic one, whose bytes it carries.
add_executable(dpucheck-launcher vendor/launcher.c)
set_target_properties(dpucheck-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} UNITY_BUILD OFF)
target_link_options(dpucheck-launcher PRIVATE -s)
target_link_libraries(dpucheck-launcher PRIVATE ${CMAKE_DL_LIBS})
add_custom_command(OUTPUT launcher_image.c
    COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:dpucheck-launcher> -DOUTPUT=launcher_image.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/vendor/launcher_image.cmake
    DEPENDS dpucheck-launcher vendor/launcher_image.cmake)
add_library(launcher_image STATIC launcher_image.c)
set_target_properties(launcher_image PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(dpucheck_live PRIVATE launcher_image)
