add_library(sync_spy MODULE sync_spy.c)

file(GLOB cases CONFIGURE_DEPENDS cases/*.sh)
foreach(case ${cases})
  get_filename_component(name ${case} NAME_WE)
  add_test(NAME jobs/${name} COMMAND ${CMAKE_COMMAND} -E env
    CUHONE=$<TARGET_FILE:cuhone> NVCC=${CUHONE_NVCC} NVML_DOUBLE=$<TARGET_FILE_DIR:nvml_double>
    CUDA_DOUBLE=$<TARGET_FILE_DIR:cuda_double> SYNC_SPY=$<TARGET_FILE:sync_spy> bash ${case})
  set_tests_properties(jobs/${name} PROPERTIES LABELS jobs TIMEOUT 300)
endforeach()
set_tests_properties(jobs/gpus PROPERTIES RUN_SERIAL ON) # it bounds ratios of wall-clock readings
