function(add_meter_test name)
  add_test(NAME meter/${name} COMMAND ${ARGN})
  set_tests_properties(meter/${name} PROPERTIES LABELS meter TIMEOUT 300)
endfunction()

foreach(name accounts readings store)
  add_executable(meter_${name} ${name}.c)
  target_link_libraries(meter_${name} PRIVATE cuhone_ledger)
  target_compile_definitions(meter_${name} PRIVATE TESTS="${PROJECT_SOURCE_DIR}/tests")
  add_meter_test(${name} meter_${name})
endforeach()

add_test(NAME gpu.meter COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.sh
  $<TARGET_FILE:cuhone> ${CUHONE_NVCC} $<TARGET_FILE:cuhone_runtime>)
set_tests_properties(gpu.meter PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 300)

if(NOT TARGET cuhone_agent)
  return()
endif()

add_library(meter_gpu SHARED gpu/cupti.c gpu/driver.c)
target_link_libraries(meter_gpu PUBLIC cuhone::cuda_headers pthread ${CMAKE_DL_LIBS})
target_include_directories(meter_gpu SYSTEM PRIVATE $<TARGET_PROPERTY:cuhone_agent,INCLUDE_DIRECTORIES>)
set_target_properties(meter_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY gpu)

add_executable(meter_program program.c)
target_link_libraries(meter_program PRIVATE meter_gpu)
target_include_directories(meter_program PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)

add_executable(meter_library library.c)
target_link_libraries(meter_library PRIVATE cuhone_runtime_shared meter_gpu)

set(on_doubles ${CMAKE_COMMAND} -E env
  LD_LIBRARY_PATH=$<TARGET_FILE_DIR:nvml_double>:$<TARGET_FILE_DIR:meter_gpu>
  NVML_DOUBLE_TRACE=${CMAKE_CURRENT_SOURCE_DIR}/node.trace
  CUHONE_CUPTI=$<TARGET_FILE:meter_gpu>)
add_meter_test(library ${on_doubles} $<TARGET_FILE:meter_library>)
foreach(group Meter Sensors History Top)
  string(TOLOWER ${group} name)
  add_meter_test(${name} ${on_doubles} CUHONE=$<TARGET_FILE:cuhone> PROGRAM=$<TARGET_FILE:meter_program>
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/commands.py ${group})
endforeach()
set_tests_properties(meter/sensors PROPERTIES RUN_SERIAL ON) # it bounds ratios of wall-clock readings
