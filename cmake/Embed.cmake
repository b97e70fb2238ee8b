# Writes `output`, a source file in which `function` returns the files below `folder`.
function(annals_embed output function header folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  set(rows "")
  foreach(name IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
    file(READ ${folder}/${name} content HEX)
    file(SIZE ${folder}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" content "${content}")
    string(APPEND rows "      {\"${name}\", {\"${content}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <array>

#include "@header@"

std::span<const annals::EmbeddedFile> @function@() {
  static constexpr auto files = std::to_array<EmbeddedFile>({
@rows@  });
  return files;
}
]])
endfunction()
