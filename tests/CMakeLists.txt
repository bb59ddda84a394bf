find_package(GTest REQUIRED)

add_executable(core_tests)
midcourse_sources(core_tests light core)
target_link_libraries(core_tests PRIVATE midcourse_files GTest::gtest_main Boost::headers)
target_compile_definitions(core_tests PRIVATE MIDCOURSE_EXAMPLES="${PROJECT_SOURCE_DIR}/resources/examples/")
add_test(NAME core COMMAND core_tests --gtest_brief=1)
