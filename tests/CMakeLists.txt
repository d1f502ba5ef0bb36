find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Adds each shell script that matches a pattern as a test, with the environment that cli/common.sh expects.
function(add_command_tests label)
  file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(case ${cases})
    string(REGEX REPLACE "\\.sh$" "" name ${label}/${case})
    set(environment
      CUHONE=$<TARGET_FILE:cuhone>
      SCRIPTED_COMPILER=$<TARGET_FILE:cuhone_scripted_compiler>
      NVML_DOUBLE=$<TARGET_FILE_DIR:nvml_double>
      NVCC=${CUHONE_NVCC}
      FILECHECK=${CUHONE_FILECHECK}
      CMAKE=${CMAKE_COMMAND}
      SOURCE_DIR=${PROJECT_SOURCE_DIR}
      BUILD_DIR=${PROJECT_BINARY_DIR})
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${case})
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "${environment}" LABELS ${label} TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

add_subdirectory(doubles/cuda stream/cuda)
add_subdirectory(doubles/nvml meter/nvml)

add_subdirectory(cli)
add_subdirectory(lift)
add_subdirectory(splice)
add_subdirectory(rounding)
add_subdirectory(passes)
add_subdirectory(execution)
add_subdirectory(fuzz)
add_subdirectory(model)
add_subdirectory(meter)
add_subdirectory(tune)
add_subdirectory(jobs)
add_subdirectory(stream)
add_subdirectory(readahead)
add_subdirectory(cluster)
add_subdirectory(adapt)
add_subdirectory(report)
add_subdirectory(formats)
add_subdirectory(integration)
add_subdirectory(workloads)
add_subdirectory(bench)
add_subdirectory(manual)
