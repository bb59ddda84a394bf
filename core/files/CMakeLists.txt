add_library(midcourse_files STATIC)
midcourse_sources(midcourse_files hot .)
target_link_libraries(midcourse_files PUBLIC midcourse_report Qt6::Core nlohmann_json::nlohmann_json)
