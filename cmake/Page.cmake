# Bundles web/ into the build folder, with the libraries that its lock file pins.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

set(web ${PROJECT_SOURCE_DIR}/web)
set(page_folder ${PROJECT_BINARY_DIR}/page)
set(page_files ${page_folder}/app.js ${page_folder}/style.css)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/* ${web}/public/*)

# A stamp of our own: every build folder shares node_modules, and one must not undo another's work.
set(page_libraries ${web}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/page-libraries.stamp DEPENDS ${web}/package-lock.json
  COMMAND sh -c "test \"$0\" -nt package-lock.json || \"$1\" ci --loglevel=error" ${page_libraries} ${NPM}
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/page-libraries.stamp
  WORKING_DIRECTORY ${web} COMMENT "Installing the page's libraries" VERBATIM)

add_custom_command(OUTPUT ${page_files} ${PROJECT_BINARY_DIR}/page-licences.txt
  DEPENDS ${page_sources} ${web}/bundle.mjs ${PROJECT_BINARY_DIR}/page-libraries.stamp
  COMMAND ${NODE} ${web}/bundle.mjs ${page_folder} COMMENT "Bundling the page" VERBATIM)

install(FILES ${PROJECT_BINARY_DIR}/page-licences.txt DESTINATION share/doc/annals/licences)
