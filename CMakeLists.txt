cmake_minimum_required(VERSION 3.25)
project(annals VERSION 0.2.0 LANGUAGES CXX)

option(ANNALS_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initializers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

if(ANNALS_SANITIZE)
  # Tests clear the environment, so the sanitizers' options are built into every program.
  add_library(sanitizer_options OBJECT tests/sanitizers/options.cpp)
  target_compile_definitions(sanitizer_options PRIVATE ANNALS_REPORTS="${PROJECT_BINARY_DIR}/reports")
  link_libraries($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:sanitizer_options>>)
  add_compile_definitions(ANNALS_SANITIZED)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Page.cmake)

# One static library a part: a folder of src/, with its subfolders.
function(annals_layer folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  add_library(annals_${name} STATIC ${sources})
  target_include_directories(annals_${name} PUBLIC src)
  target_link_libraries(annals_${name} ${ARGN})
endfunction()

annals_layer(base PUBLIC fmt::fmt Threads::Threads
  PRIVATE simdjson::simdjson date::date dep::toml
          dep::utf8proc dep::xxhash dep::sodium dep::re2)
annals_layer(db PUBLIC annals_base PRIVATE dep::sqlite)
annals_layer(shell PUBLIC annals_base)
annals_layer(model PUBLIC annals_base PRIVATE dep::sodium nlohmann_json::nlohmann_json)
annals_layer(inference PUBLIC annals_model PRIVATE dep::dnnl dep::utf8proc nlohmann_json::nlohmann_json)
annals_layer(events PUBLIC annals_shell)
annals_layer(hosts PUBLIC annals_events
  PRIVATE annals_db annals_redact dep::toml dep::yaml dep::zstd nlohmann_json::nlohmann_json)
annals_layer(redact PUBLIC annals_shell)
annals_layer(history PUBLIC annals_model annals_db annals_hosts annals_redact PRIVATE dep::stemmer dep::utf8proc dep::zstd)
annals_embed(annals_history history price_files ${PROJECT_SOURCE_DIR}/data/prices)
annals_layer(board PUBLIC annals_db annals_redact PRIVATE nlohmann_json::nlohmann_json)
annals_layer(search PUBLIC annals_history)
annals_layer(impact PUBLIC annals_shell PRIVATE dep::yaml)
annals_embed(annals_impact impact observer_files ${PROJECT_SOURCE_DIR}/src/impact/observers)
annals_layer(profile PUBLIC annals_guard)
find_package(Iconv REQUIRED)
annals_layer(graph PUBLIC annals_db PRIVATE dep::sqlite dep::utf8proc Iconv::Iconv)
annals_layer(postgres PUBLIC annals_graph PRIVATE PkgConfig::LIBPQ)
annals_layer(guard PUBLIC annals_history)
annals_layer(setup PUBLIC annals_hosts PRIVATE nlohmann_json::nlohmann_json)
annals_embed(annals_setup setup skill_files ${PROJECT_SOURCE_DIR}/plugin/skills)
annals_layer(verify PUBLIC annals_board annals_impact)
annals_layer(answers PUBLIC annals_graph annals_guard annals_search annals_verify)
annals_layer(agent PUBLIC annals_answers)
annals_layer(team PUBLIC annals_board annals_history)
annals_layer(ops PUBLIC annals_agent annals_model annals_profile annals_setup annals_team PRIVATE dep::utf8proc nlohmann_json::nlohmann_json)
# It takes longest and comes last, so as one unit it would leave a core idle.
set_target_properties(annals_ops PROPERTIES UNITY_BUILD_BATCH_SIZE 56)
target_compile_definitions(annals_ops PUBLIC ANNALS_VERSION="${PROJECT_VERSION}")

annals_embed(annals_ops ops demo_files ${PROJECT_SOURCE_DIR}/examples/demo/home)
annals_embed(annals_ops ops web_files ${page_folder} ${page_files})

annals_layer(frontends/cli PUBLIC annals_ops)
annals_layer(frontends/manual PUBLIC annals_ops)
annals_layer(frontends/hooks PUBLIC annals_ops)
annals_layer(frontends/mcp PUBLIC annals_ops PRIVATE nlohmann_json::nlohmann_json)

add_executable(annals src/program/main.cpp)
target_link_libraries(annals PRIVATE annals_cli annals_hooks annals_mcp)
install(TARGETS annals)

annals_layer(frontends/http PUBLIC annals_ops PRIVATE CURL::libcurl httplib::httplib)
add_executable(annals-network src/program/network_main.cpp)
target_link_libraries(annals-network PRIVATE annals_cli annals_hooks annals_http annals_mcp annals_postgres)
set_target_properties(annals-network PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/annals)
add_dependencies(annals annals-network)
install(TARGETS annals-network DESTINATION libexec/annals)

# These parts read arguments, call the others and word their answers. No time goes there, and -O1 compiles them a third sooner.
foreach(part agent cli hooks http mcp ops postgres setup team verify)
  target_compile_options(annals_${part} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(annals-model src/program/model_main.cpp)
target_link_libraries(annals-model PRIVATE annals_inference)
set_target_properties(annals-model PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/annals)
add_dependencies(annals annals-model)
install(TARGETS annals-model DESTINATION libexec/annals)

add_subdirectory(bench)
add_subdirectory(packaging)
add_custom_target(programs DEPENDS annals annals-bench)
add_dependencies(programs manual)

if(ANNALS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
