add_executable(midcourse)
midcourse_sources(midcourse light .)
target_link_libraries(midcourse PRIVATE midcourse_ui)
target_compile_definitions(midcourse PRIVATE MIDCOURSE_VERSION="${PROJECT_VERSION}")
