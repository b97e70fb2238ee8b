# Run as a script, it writes OUTPUT: a source file in which FUNCTION returns the files below FOLDER.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
  set(rows "")
  foreach(name IN LISTS files)
    file(READ ${FOLDER}/${name} content HEX)
    file(SIZE ${FOLDER}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" content "${content}")
    string(APPEND rows "      {\"${name}\", {\"${content}\", ${size}}},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include <array>
#include <span>

#include \"base/embedded.hpp\"

namespace ${NAMESPACE} {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr auto files = std::to_array<EmbeddedFile>({
${rows}  });
  return files;
}
}
")
  return()
endif()

# Builds the files below `folder` into `target`, as the function `function` of its namespace `part`. If the
# build makes them, the remaining arguments name what it makes.
function(annals_embed target part function folder)
  set(inputs ${ARGN})
  if(NOT inputs)
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${folder}/*)
  endif()
  set(output ${PROJECT_BINARY_DIR}/${function}.cpp)
  # Its content changes only with the list, so that a file that is removed is noticed too.
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${inputs}")
  add_custom_command(OUTPUT ${output} DEPENDS ${inputs} ${output}.list ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DNAMESPACE=annals::${part} -DFUNCTION=${function} -DFOLDER=${folder}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
  # A library of its own, so that the part need not wait for the files, nor be compiled again with them.
  add_library(annals_${function} STATIC ${output})
  set_target_properties(annals_${function} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(annals_${function} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(annals_${function} PRIVATE -Wno-overlength-strings)
  target_link_libraries(${target} PRIVATE annals_${function})
endfunction()
