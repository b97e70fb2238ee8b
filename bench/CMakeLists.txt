file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp remote/*.cpp)
add_library(bench_harness STATIC ${harness_sources})
target_include_directories(bench_harness PUBLIC .)
target_link_libraries(bench_harness PUBLIC annals_base PRIVATE dep::sqlite nlohmann_json::nlohmann_json)
target_compile_definitions(bench_harness PRIVATE ANNALS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB lane_sources CONFIGURE_DEPENDS *_lane/*.cpp)
annals_embed(snb_files.cpp annals::bench::snb_files snb_lane/lane.hpp ${PROJECT_SOURCE_DIR}/examples/snb)
annals_embed(real_files.cpp annals::bench::real_files real_lane/lane.hpp ${CMAKE_CURRENT_SOURCE_DIR}/real_lane/data)
add_executable(annals-bench main.cpp ${lane_sources}
  ${CMAKE_CURRENT_BINARY_DIR}/snb_files.cpp ${CMAKE_CURRENT_BINARY_DIR}/real_files.cpp)
target_link_libraries(annals-bench PRIVATE bench_harness annals_board annals_hosts annals_postgres annals_redact dep::sqlite
  httplib::httplib)
add_dependencies(annals-bench annals)
install(TARGETS annals-bench)
