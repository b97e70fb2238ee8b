find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC annals_base GTest::gtest_main rapidcheck PRIVATE dep::zstd)
target_compile_definitions(test_support PRIVATE ANNALS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the product, so optimising them only slows the build.
target_compile_options(test_support PUBLIC -O0)

# One executable a folder of tests/.
function(annals_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

annals_suite(shell annals_shell GTest::gmock)
annals_suite(events annals_events)
annals_suite(hosts annals_hosts annals_db dep::sqlite)
annals_suite(redact annals_redact GTest::gmock)
annals_suite(history annals_search)
annals_suite(board annals_team annals_postgres bench_harness GTest::gmock nlohmann_json::nlohmann_json)
annals_suite(guard annals_guard GTest::gmock)
annals_suite(impact annals_impact GTest::gmock)
annals_suite(graph annals_postgres bench_harness GTest::gmock)
annals_suite(layers)
annals_suite(model annals_inference GTest::gmock)
add_dependencies(model_test annals-model)
annals_suite(cli annals_ops bench_harness GTest::gmock dep::sqlite dep::zstd nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE ANNALS_PROGRAM="$<TARGET_FILE:annals>")
add_dependencies(cli_test annals)
annals_suite(release annals_ops bench_harness GTest::gmock dep::zstd nlohmann_json::nlohmann_json)
target_sources(release_test PRIVATE cli/sandbox.cpp)
add_library(failing_calls MODULE faults/failing_calls.cpp)
target_compile_options(failing_calls PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_libraries(failing_calls PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(release_test PRIVATE ANNALS_PROGRAM="$<TARGET_FILE:annals>"
  ANNALS_FAILING_CALLS="$<TARGET_FILE:failing_calls>" ANNALS_BUILD_DIR="${PROJECT_BINARY_DIR}" ANNALS_CMAKE="${CMAKE_COMMAND}")
add_dependencies(release_test programs failing_calls)
annals_suite(bench bench_harness GTest::gmock)

# The board's tests once more, on PostgreSQL.
function(annals_suite_on_server name filter)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST TEST_PREFIX OnServer. TEST_FILTER ${filter}
    TEST_LIST ${name}_on_server EXTRA_ARGS --on-server PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

annals_suite_on_server(board *)
annals_suite_on_server(cli Board.*:BoardRace.*:Verify.*)

# These check answers and work counters; no time can fail them.
foreach(lane recall board soak hook impact profile proxy snb page team real)
  add_test(NAME Bench.${lane}
    COMMAND annals-bench run ${lane} --scale smoke --samples 1 --out ${CMAKE_CURRENT_BINARY_DIR}/smoke-${lane})
endforeach()

add_test(NAME Mcp.OfficialClients
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/clients/mcp_sdk.mjs $<TARGET_FILE:annals>)

foreach(part access api board reader shapes team views)
  add_test(NAME Page.${part} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/page/${part}_test.mjs $<TARGET_FILE:annals>)
endforeach()

add_test(NAME Install.FromARelease
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/release/install_release_test.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})

add_test(NAME Proxy.AgainstScriptedServers
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/proxy/proxy_test.py $<TARGET_FILE:annals>)

add_test(NAME ModelInstall.AgainstAScriptedHub COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/model/install_test.py
  $<TARGET_FILE:annals> $<TARGET_FILE:failing_calls>)
add_test(NAME Bench.model COMMAND sh -c [[test -e "$ANNALS_TEST_MODELS/checksums" || exit 77; "$@" --data "$ANNALS_TEST_MODELS"]]
  sh $<TARGET_FILE:annals-bench> run model --scale smoke --samples 1 --out ${CMAKE_CURRENT_BINARY_DIR}/smoke-model)
set_tests_properties(ModelInstall.AgainstAScriptedHub Bench.model PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)

add_executable(print_imports oracles/print_imports.cpp)
target_link_libraries(print_imports PRIVATE annals_impact)
set_target_properties(print_imports PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Scanner.AgreesWithTypeScript COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/oracles/typescript_imports.mjs
  $<TARGET_FILE:print_imports> ${PROJECT_SOURCE_DIR}/node_modules/@modelcontextprotocol/sdk ${PROJECT_SOURCE_DIR}/node_modules/zod/src)
add_test(NAME Scanner.AgreesWithPython COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/oracles/python_imports.py
  $<TARGET_FILE:print_imports>)

add_executable(print_commands oracles/print_commands.cpp)
target_link_libraries(print_commands PRIVATE annals_shell nlohmann_json::nlohmann_json)
set_target_properties(print_commands PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Shell.AgreesWithShfmt COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/oracles/shfmt_commands.py
  $<TARGET_FILE:print_commands>)

# Without libFuzzer it is only kept compiling.
if(ANNALS_FUZZ)
  add_executable(fuzz fuzz/targets.cpp)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT fuzz/targets.cpp)
endif()
target_link_libraries(fuzz PRIVATE annals_mcp)
target_compile_definitions(fuzz PRIVATE ANNALS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
