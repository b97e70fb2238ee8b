find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
# Without it, newer releases leave format() out of the light header.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(simdjson REQUIRED)
find_package(date REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CURL REQUIRED)
find_package(PkgConfig REQUIRED)

# Defines dep::NAME. Each shared library adds to every start of the program, so the static
# archive is taken where the system has one.
function(annals_dependency name header library)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
  add_library(dep::${name} INTERFACE IMPORTED)
  target_include_directories(dep::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(dep::${name} INTERFACE ${${name}_LIBRARY} ${ARGN})
endfunction()

# Newer RE2 needs Abseil, which its pkg-config file lists.
pkg_check_modules(RE2 REQUIRED re2)
list(FILTER RE2_LINK_LIBRARIES EXCLUDE REGEX "libre2")

annals_dependency(dnnl dnnl.hpp dnnl ${CMAKE_DL_LIBS})
annals_dependency(re2 re2/re2.h re2 ${RE2_LINK_LIBRARIES})
annals_dependency(sodium sodium.h sodium)
annals_dependency(sqlite sqlite3.h sqlite3 ${CMAKE_DL_LIBS})
annals_dependency(stemmer libstemmer.h stemmer)
annals_dependency(utf8proc utf8proc.h utf8proc)
annals_dependency(xxhash xxhash.h xxhash)
annals_dependency(yaml yaml.h yaml)
annals_dependency(zstd zstd.h zstd)

# Debian describes it to pkg-config, and others to CMake.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::HTTPLIB)
endif()
pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)

# Header-only, for the same reason.
find_path(toml_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(dep::toml INTERFACE IMPORTED)
target_include_directories(dep::toml INTERFACE ${toml_INCLUDE_DIR})
