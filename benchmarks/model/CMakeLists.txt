add_executable(sweep grid.c sweep.c)
target_link_libraries(sweep PRIVATE cuhone_trial cuhone_front cuhone_lift cuhone_emit)
target_compile_definitions(sweep PRIVATE
  CUHONE_NVCC="${CUHONE_NVCC}" CUHONE_HARNESS="${PROJECT_SOURCE_DIR}/kernels/harness")
