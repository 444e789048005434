# Builds the core without PostgreSQL, for unit tests and sanitizers. The Makefile builds the extension.
cmake_minimum_required(VERSION 3.22)
project(fundqa CXX)

option(FUNDQA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FUNDQA_UNITY "Compile each folder as one unit, which makes a whole build much faster" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
if(FUNDQA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(EXPAT REQUIRED)
find_package(GTest REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)

function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FUNDQA_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE "^(.*/)?(src|test/unit|test)/([^/]+)/.*" "\\3" group ${source})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/embed ${PROJECT_SOURCE_DIR}/data > embedded.cpp
  DEPENDS scripts/embed ${data_files})

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "^src/pg/")
add_library(core STATIC ${core_sources} embedded.cpp)
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC
  EXPAT::EXPAT ICU::uc ICU::i18n nlohmann_json::nlohmann_json OpenSSL::Crypto stemmer zip)
target_precompile_headers(core PRIVATE src/base/precompiled.h)
unite_by_folder(core ${core_sources})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test/unit/*.cpp)
add_executable(unit_tests ${test_sources})
target_include_directories(unit_tests PRIVATE test/unit)
target_compile_definitions(unit_tests PRIVATE FUNDQA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE core GTest::gmock_main)
target_precompile_headers(unit_tests PRIVATE src/base/precompiled.h <gmock/gmock.h>)
unite_by_folder(unit_tests ${test_sources})

file(GLOB fuzz_sources CONFIGURE_DEPENDS test/fuzz/*.cpp)
add_executable(fuzz ${fuzz_sources})
target_include_directories(fuzz PRIVATE test/unit)
target_link_libraries(fuzz PRIVATE core)
target_precompile_headers(fuzz REUSE_FROM core)
unite_by_folder(fuzz ${fuzz_sources})

enable_testing()
add_test(NAME unit_tests COMMAND unit_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME fuzz COMMAND fuzz)
