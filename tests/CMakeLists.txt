find_package(GTest REQUIRED)

add_executable(core_tests)
midcourse_sources(core_tests light core)
target_link_libraries(core_tests PRIVATE midcourse_files GTest::gtest_main Boost::headers)
target_compile_definitions(core_tests PRIVATE MIDCOURSE_EXAMPLES="${PROJECT_SOURCE_DIR}/resources/examples/")
add_test(NAME core COMMAND core_tests --gtest_brief=1)

find_package(Qt6 REQUIRED COMPONENTS Test)
add_executable(ui_tests)
midcourse_sources(ui_tests light ui)
target_link_libraries(ui_tests PRIVATE midcourse_ui GTest::gtest Qt6::Test Boost::headers)
add_test(NAME window COMMAND ui_tests --gtest_brief=1)

add_executable(cli_tests)
midcourse_sources(cli_tests light cli)
add_dependencies(cli_tests midcourse)
target_link_libraries(cli_tests PRIVATE midcourse_files GTest::gtest_main)
target_compile_definitions(cli_tests PRIVATE MIDCOURSE_PROGRAM="$<TARGET_FILE:midcourse>"
                                             MIDCOURSE_EXAMPLES="${PROJECT_SOURCE_DIR}/resources/examples/")
add_test(NAME commands COMMAND cli_tests --gtest_brief=1)

find_package(benchmark)
if(benchmark_FOUND)
  add_executable(benchmarks EXCLUDE_FROM_ALL ui/driver.cpp)
  midcourse_sources(benchmarks light bench)
  target_link_libraries(benchmarks PRIVATE midcourse_ui benchmark::benchmark Qt6::Test Boost::headers)
  target_compile_definitions(benchmarks PRIVATE MIDCOURSE_PROGRAM="$<TARGET_FILE:midcourse>")
endif()
