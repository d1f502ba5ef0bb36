add_executable(transcribe transcribe.c)
target_link_libraries(transcribe PRIVATE cuhone_devices cuhone_profile)

add_test(NAME formats COMMAND ${CMAKE_COMMAND} -E env
  CUHONE=$<TARGET_FILE:cuhone> TRANSCRIBE=$<TARGET_FILE:transcribe> NVML_DOUBLE=$<TARGET_FILE_DIR:nvml_double>
  ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/samples.py)
set_tests_properties(formats PROPERTIES LABELS formats TIMEOUT 300)
