enable_language(CXX)
add_executable(occupancy occupancy.cpp)
target_link_libraries(occupancy PRIVATE cuhone_runtime)
set_target_properties(occupancy PROPERTIES COMPILE_OPTIONS -Wall)
add_test(NAME model.occupancy COMMAND occupancy)
set_tests_properties(model.occupancy PROPERTIES LABELS model)

add_library(probed_gpu SHARED probed_gpu.c)
target_link_libraries(probed_gpu PRIVATE cuhone::cuda_headers m)
set_target_properties(probed_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

foreach(case devices forecasts probes calibrate)
  add_test(NAME model.${case} COMMAND ${CMAKE_COMMAND} -E env CUHONE=$<TARGET_FILE:cuhone> NVCC=${CUHONE_NVCC}
    DOUBLES=$<TARGET_FILE_DIR:probed_gpu>:$<TARGET_FILE_DIR:nvml_double>
    bash ${CMAKE_CURRENT_SOURCE_DIR}/${case}.sh)
  set_tests_properties(model.${case} PROPERTIES LABELS model TIMEOUT 300)
endforeach()
set_tests_properties(model.calibrate PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON)
