add_executable(annals-manual ../src/program/manual_main.cpp)
target_link_libraries(annals-manual PRIVATE annals_manual)
set_target_properties(annals-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Fills the template `name` from the operation table, to be installed as `path`.
function(annals_generate name path)
  set(output ${PROJECT_BINARY_DIR}/${path})
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${output} COMMAND annals-manual ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${output}
    DEPENDS annals-manual ${name} VERBATIM)
  target_sources(manual PRIVATE ${output})
  install(FILES ${output} DESTINATION ${folder})
endfunction()

add_custom_target(manual ALL)
annals_generate(annals.1 share/man/man1/annals.1)
annals_generate(annals.bash share/bash-completion/completions/annals)
annals_generate(annals.fish share/fish/vendor_completions.d/annals.fish)
annals_generate(_annals share/zsh/site-functions/_annals)

install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION share/doc/annals)
install(DIRECTORY ../docs DESTINATION share/doc/annals)
install(DIRECTORY ../examples/snb DESTINATION share/doc/annals/examples)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Annals authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "history engine for coding agents")
set(CPACK_PACKAGE_DESCRIPTION "Searches the redacted logs of coding agents, and joins them with a task board,
run profiles and the tests that a change needs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
include(CPack)
