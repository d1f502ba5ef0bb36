add_executable(hone_as_told hone_as_told.c)
target_link_libraries(hone_as_told PRIVATE cuhone_trial cuhone_front cuhone_lift cuhone_emit)
target_compile_definitions(hone_as_told PRIVATE
  CUHONE_NVCC="${CUHONE_NVCC}" CUHONE_HARNESS="${PROJECT_SOURCE_DIR}/tests/execution/harness")

add_test(NAME fuzz.kernels COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run 0 120
  --driver $<TARGET_FILE:hone_as_told> --build ${CMAKE_CURRENT_BINARY_DIR} --clangxx ${CUHONE_CLANGXX})
set_tests_properties(fuzz.kernels PROPERTIES LABELS fuzz TIMEOUT 600)
