cmake_minimum_required(VERSION 3.20)
project(cuhone VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Rewrites CUDA kernels into faster ones that give the same bits")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Inside another project, as through FetchContent, only the tool and the library are built, and that
# project's settings stay as they are.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
if(is_top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests" ON)
else()
  set(BUILD_TESTING OFF)
  add_compile_options($<$<CONFIG:>:-O2>)
endif()
option(CUHONE_WERROR "Treat warnings as errors" OFF)

include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)
if(CUHONE_WERROR)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

if(BUILD_TESTING)
  enable_testing()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_SOURCE_DIR}/cmake/TestEnvironment.cmake)
endif()

add_subdirectory(runtime)
add_subdirectory(passes)
add_subdirectory(tool)
add_subdirectory(packaging)
if(NOT is_top_level)
  return()
endif()

add_subdirectory(kernels)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
include(cmake/Extras.cmake)
