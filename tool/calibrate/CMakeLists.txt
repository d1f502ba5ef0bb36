# The probes travel as PTX, which the driver compiles for the GPU at hand.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(OUTPUT probes.inc
  COMMAND ${CUHONE_NVCC} -O3 -arch=compute_75 -ptx ${CMAKE_CURRENT_SOURCE_DIR}/probes.cu -o probes.ptx
  COMMAND ${CMAKE_COMMAND} -DINPUT=probes.ptx -DOUTPUT=probes.inc -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS probes.cu probes.h
  VERBATIM)
add_library(cuhone_calibrate OBJECT calibrate.c gpu.c measure.c)
cuhone_use_embedded(cuhone_calibrate probes)
target_link_libraries(cuhone_calibrate PRIVATE cuhone_runtime)
target_link_libraries(cuhone PRIVATE cuhone_calibrate)
