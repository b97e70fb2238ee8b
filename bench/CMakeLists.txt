file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp remote/*.cpp)
add_library(bench_harness STATIC ${harness_sources})
target_include_directories(bench_harness PUBLIC .)
target_link_libraries(bench_harness PUBLIC annals_base PRIVATE dep::sqlite nlohmann_json::nlohmann_json)
target_compile_definitions(bench_harness PRIVATE ANNALS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB lane_sources CONFIGURE_DEPENDS *_lane/*.cpp)
add_executable(annals-bench main.cpp ${lane_sources})
annals_embed(annals-bench bench snb_files ${PROJECT_SOURCE_DIR}/examples/snb)
annals_embed(annals-bench bench real_files ${CMAKE_CURRENT_SOURCE_DIR}/real_lane/data)
target_link_libraries(annals-bench PRIVATE bench_harness annals_board annals_hosts annals_postgres annals_redact dep::sqlite
  httplib::httplib)
add_dependencies(annals-bench annals)
install(TARGETS annals-bench)
