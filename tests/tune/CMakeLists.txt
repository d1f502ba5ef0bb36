# Tuning builds run on the emulator, which here also poses as the CUDA driver.

set(emulator ${PROJECT_SOURCE_DIR}/tests/execution/emulator)
set(driver_double ${CMAKE_CURRENT_BINARY_DIR}/libcuda.so.1)
file(GLOB emulator_sources ${emulator}/*.cpp)
file(GLOB emulator_headers ${emulator}/*.h)
add_custom_command(OUTPUT ${driver_double}
  COMMAND ${CUHONE_CLANGXX} -std=c++17 -O1 -fsanitize=address -shared -fPIC -Wl,-soname,libcuda.so.1 -I${emulator}
          -idirafter ${CUHONE_CUDA_INCLUDE} ${emulator_sources} ${CMAKE_CURRENT_SOURCE_DIR}/driver_double.cpp
          -o ${driver_double}
  DEPENDS driver_double.cpp ${emulator_sources} ${emulator_headers}
  VERBATIM)
add_custom_target(tuning_driver_double ALL DEPENDS ${driver_double})

function(add_tune_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env
    CUHONE=$<TARGET_FILE:cuhone> NVCC=${CUHONE_NVCC} CLANGXX=${CUHONE_CLANGXX} PYTHON=${Python3_EXECUTABLE}
    DRIVER_DOUBLE=${driver_double} NVML_DOUBLE_FOLDER=$<TARGET_FILE_DIR:nvml_double>
    FIXTURE=${CMAKE_CURRENT_BINARY_DIR}/fixture
    bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ${ARGN})
endfunction()

add_tune_test(tune.prepare prepare.sh LABELS tune FIXTURES_SETUP tuning_build)
file(GLOB cases CONFIGURE_DEPENDS cases/*.sh)
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  add_tune_test(tune.${name} cases/${name}.sh LABELS tune FIXTURES_REQUIRED tuning_build)
endforeach()

add_executable(tuning_budget budget.c)
target_link_libraries(tuning_budget PRIVATE cuhone_passes)
add_test(NAME tune.budget COMMAND tuning_budget)
set_tests_properties(tune.budget PROPERTIES LABELS tune)

add_tune_test(gpu.tune gpu.sh LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON)
