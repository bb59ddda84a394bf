# The only folder that sees Eigen, which is a hundred times slower unless it is optimised: so it is, in every build.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
add_library(midcourse_regression OBJECT)
midcourse_unit(midcourse_regression regression outcomes/shared/regression)
target_link_libraries(midcourse_regression PRIVATE Eigen3::Eigen Qt6::Core nlohmann_json::nlohmann_json)
if(NOT MSVC)
  target_compile_options(midcourse_regression PRIVATE $<$<NOT:$<CONFIG:Release>>:-O2>)
endif()

add_library(midcourse_report OBJECT)
midcourse_unit(midcourse_report report report)
midcourse_optimise_lightly(midcourse_report)
target_link_libraries(midcourse_report PRIVATE Qt6::Core nlohmann_json::nlohmann_json)

# The exact sums take a fraction of a millisecond, much of it to fetch their code: so that lies together, and is
# linked first, to keep its own copies of templates.
add_library(midcourse_sums OBJECT)
midcourse_unit(midcourse_sums sums
  numerics/job_caches.cpp numerics/vector_loops.cpp model/criterion.cpp model/model.cpp
  decision/decide.cpp decision/locked_rules.cpp decision/protocol.cpp decision/timetable.cpp
  design/judge.cpp design/performance.cpp design/trial_design.cpp design/variants.cpp
  design/exact/boundaries.cpp design/exact/operating.cpp design/exact/whole_trial.cpp
  outcomes/shared/counts/contrast_walk.cpp outcomes/shared/counts/lattice_model.cpp
  outcomes/shared/counts/line_cohort.cpp outcomes/shared/counts/rate_model.cpp
  outcomes/shared/scores/score_cohort.cpp outcomes/shared/scores/score_model.cpp outcomes/shared/scores/score_walk.cpp)
target_link_libraries(midcourse_sums PRIVATE Qt6::Core nlohmann_json::nlohmann_json)

add_library(midcourse_core STATIC)
midcourse_unit(midcourse_core data data)
midcourse_unit(midcourse_core design design)
midcourse_unit(midcourse_core files files)
midcourse_unit(midcourse_core numerics numerics)
midcourse_unit(midcourse_core counts outcomes/binary outcomes/shared)
midcourse_unit(midcourse_core outcomes outcomes)
midcourse_unit(midcourse_core trial .)
midcourse_precompile(midcourse_core model/outcome_type.h report/study.h)
target_link_libraries(midcourse_core PUBLIC Threads::Threads Qt6::Core nlohmann_json::nlohmann_json
                      PRIVATE Boost::headers midcourse_regression midcourse_report
                      INTERFACE $<TARGET_OBJECTS:midcourse_sums>)
add_dependencies(midcourse_core midcourse_sums)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
# These two come without a package file.
foreach(library csv readstat)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  find_path(${library}_INCLUDE_DIR ${library}.h REQUIRED)
  target_link_libraries(midcourse_core PUBLIC ${${library}_LIBRARY})
  target_include_directories(midcourse_core SYSTEM PUBLIC ${${library}_INCLUDE_DIR})
endforeach()
target_link_libraries(midcourse_core PUBLIC PkgConfig::Zip PRIVATE ICU::uc OpenSSL::Crypto)
