set(run ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --build ${CMAKE_CURRENT_BINARY_DIR}
        --cuhone $<TARGET_FILE:cuhone> --clangxx ${CUHONE_CLANGXX} --nvcc ${CUHONE_NVCC})

add_test(NAME workloads.emulator COMMAND ${run} prepare)
set_tests_properties(workloads.emulator PROPERTIES LABELS workloads FIXTURES_SETUP workloads.emulator TIMEOUT 600)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/workloads/*.cu)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME workloads.${name} COMMAND ${run} emulate ${name})
  # Honing them all takes minutes, so that waits for `ctest -C thorough`.
  if(name STREQUAL reduction)
    add_test(NAME workloads.${name}.honed COMMAND ${run} hone ${name})
  else()
    add_test(NAME workloads.${name}.honed COMMAND ${run} hone ${name} CONFIGURATIONS thorough)
  endif()
  add_test(NAME gpu.workloads.${name} COMMAND ${run} gpu ${name})
  set_tests_properties(workloads.${name} PROPERTIES FIXTURES_REQUIRED workloads.emulator)
  set_tests_properties(workloads.${name} workloads.${name}.honed PROPERTIES LABELS workloads TIMEOUT 600)
  set_tests_properties(gpu.workloads.${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

add_command_tests(workloads sensors/emulated.sh)
add_command_tests(gpu sensors/on_gpu.sh)
set_property(TEST workloads/sensors/emulated PROPERTY FIXTURES_REQUIRED workloads.emulator)
set_property(TEST workloads/sensors/emulated APPEND PROPERTY ENVIRONMENT
  PYTHON=${Python3_EXECUTABLE} CLANGXX=${CUHONE_CLANGXX}
  RUNTIME=$<TARGET_FILE:cuhone_runtime_shared> CUDA_DOUBLE=$<TARGET_FILE:cuda_double>)

add_test(NAME workloads/scoreboard COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/scoreboard.py)
set_tests_properties(workloads/scoreboard PROPERTIES ENVIRONMENT CUHONE=$<TARGET_FILE:cuhone> LABELS workloads TIMEOUT 600)
