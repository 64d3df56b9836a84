# What `cmake --install` copies, and how CPack packs it.
include(GNUInstallDirs)

set(notices ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt)
set(preface ${PROJECT_SOURCE_DIR}/packaging/notices-preface.txt)
set(notice_inputs ${CMAKE_CURRENT_LIST_DIR}/notices.cmake ${preface} ${C_GRAMMAR_DIR}/LICENSE)
if(EXISTS /var/lib/dpkg/status)
    # The notices name versions, which an upgrade changes.
    list(APPEND notice_inputs /var/lib/dpkg/status)
endif()
add_custom_command(OUTPUT ${notices}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${notices} -DPREFACE=${preface} -DCOMPILER=${CMAKE_CXX_COMPILER}
        -DGRAMMAR=${C_GRAMMAR_DIR} -DJSON=${nlohmann_json_CONFIG} -DASIO=${ASIO_INCLUDE_DIR}/asio.hpp
        -DDTL=${DTL_INCLUDE_DIR}/dtl/dtl.hpp
        -DCLI11=${CLI11_CONFIG} -P ${CMAKE_CURRENT_LIST_DIR}/notices.cmake
    DEPENDS ${notice_inputs}
    COMMENT "Gathering third-party notices"
    VERBATIM)
add_custom_target(dpucheck-notices DEPENDS ${notices})
add_dependencies(dpucheck-lsp dpucheck-notices)

configure_file(packaging/dpucheck-lsp.1.in dpucheck-lsp.1 @ONLY)
set(schema vscode-extension/schema/dpucheck.schema.json)

install(TARGETS dpucheck-lsp)
install(FILES ${PROJECT_BINARY_DIR}/dpucheck-lsp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${schema} DESTINATION ${CMAKE_INSTALL_DATADIR}/dpucheck)
# The manual keeps the layout of the checkout, so that its links work.
install(FILES README.md ARCHITECTURE.md ${notices} TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN .dpucheck EXCLUDE)
install(FILES ${schema} DESTINATION ${CMAKE_INSTALL_DOCDIR}/vscode-extension/schema)

string(TOLOWER "${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "dpucheck maintainers")
set(CPACK_PACKAGE_VENDOR "dpucheck maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Replays the simulator's traces, judges them by rules written in YAML, and puts
each finding on the offending source expression, in an editor or as a report.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(NOT DPUCHECK_STATIC)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
