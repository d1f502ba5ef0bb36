# Linking the double loads it, and libcuhone then finds it under the driver's name.
add_executable(stream_tests depth.c failures.c flow.c rig.c)
target_link_libraries(stream_tests PRIVATE cuhone_runtime cuda_double)
foreach(group depth flow failures)
  add_test(NAME stream/${group} COMMAND stream_tests ${group})
  set_tests_properties(stream/${group} PROPERTIES LABELS stream TIMEOUT 120)
endforeach()

add_test(NAME gpu.stream COMMAND ${CMAKE_COMMAND} -E env CUHONE=$<TARGET_FILE:cuhone> NVCC=${CUHONE_NVCC}
  RUNTIME=$<TARGET_FILE:cuhone_runtime> ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.sh)
set_tests_properties(gpu.stream PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 TIMEOUT 300)
