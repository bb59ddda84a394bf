cmake_minimum_required(VERSION 3.22)
project(Midcourse VERSION 0.2.0 DESCRIPTION "Bayesian interim monitoring of clinical trials" LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and the benchmark" ON)
option(MIDCOURSE_WERROR "Treat warnings as errors, as CI does" OFF)
option(MIDCOURSE_SMALL_UNITS "Compile each folder alone: slower the first time, quicker after an edit" OFF)
set(MIDCOURSE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Qt asks for position-independent code, in which a function that others could see is never inlined.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# No compiler then waits for a library that only the linker needs.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(MSVC)
  add_compile_options(/W3 /utf-8 /bigobj /wd4244 /wd4267 $<$<BOOL:${MIDCOURSE_WERROR}>:/WX>)
else()
  # Without contraction, seeded simulations repeat on every processor.
  add_compile_options(-Wall -Wextra -Wpedantic -ffp-contract=off $<$<BOOL:${MIDCOURSE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The loops of -O3 without its bulk: a short command spends much of its time fetching code.
    add_compile_options("$<$<CONFIG:Release>:-O2;-fvect-cost-model=dynamic>")
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 raises these on correct uses of std::string, std::vector and std::optional.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow -Wno-array-bounds)
  endif()
endif()
if(MIDCOURSE_SANITIZE)
  add_compile_options(-fsanitize=${MIDCOURSE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These guard every use of a pointer, which costs much time, and the address sanitizer finds a bad one anyway.
  add_compile_options(-fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${MIDCOURSE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Charts Svg)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED)

# Adds these files, and every .cpp under these folders, that no unit has yet. They compile as one unit, since the same
# headers and templates would otherwise take most of the build: so their names in unnamed namespaces must differ.
function(midcourse_unit target name)
  list(TRANSFORM ARGN APPEND "/*.cpp" REGEX "^[a-z_/]+$|^[.]$" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  foreach(source IN LISTS sources)
    cmake_path(NORMAL_PATH source)
    get_source_file_property(taken ${source} UNITY_GROUP)
    if(taken)
      continue()
    endif()
    if(MIDCOURSE_SMALL_UNITS)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(REPLACE "/" "_" name ${folder})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
    target_sources(${target} PRIVATE ${source})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# Worth its time for a target of more than two units.
function(midcourse_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <deque> <functional> <map> <memory> <optional>
                            <set> <span> <string> <variant> <vector> <nlohmann/json.hpp> <QString> ${ARGN})
endfunction()

# For code that only arranges text and widgets, and so gains nothing from a long compilation.
function(midcourse_optimise_lightly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
