add_library(midcourse_statistics STATIC)
midcourse_sources(midcourse_statistics hot math trial models analysis)
target_link_libraries(midcourse_statistics PUBLIC Threads::Threads PRIVATE Boost::headers)

add_library(midcourse_report STATIC)
midcourse_sources(midcourse_report light report)
target_link_libraries(midcourse_report PUBLIC midcourse_statistics)

add_subdirectory(files)
