add_executable(show_passes show_passes.c)
target_link_libraries(show_passes PRIVATE cuhone_front cuhone_lift cuhone_emit)
target_compile_definitions(show_passes PRIVATE CUHONE_NVCC="${CUHONE_NVCC}")

function(add_passes_test name)
  add_test(NAME passes.${name} COMMAND ${CMAKE_COMMAND} -E env
    SHOW_PASSES=$<TARGET_FILE:show_passes> FILECHECK=${CUHONE_FILECHECK} CLANGXX=${CUHONE_CLANGXX} ${ARGN})
  set_tests_properties(passes.${name} PROPERTIES LABELS passes TIMEOUT 120)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS cases/*.cu)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_passes_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/check-case ${source} ${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()

function(add_program_test name)
  add_passes_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/check-program ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/${name} -I${PROJECT_SOURCE_DIR} ${ARGN})
endfunction()

add_program_test(spans -isystem ${PROJECT_SOURCE_DIR}/tests/execution/emulator)

find_path(CUHONE_OCCUPANCY_INCLUDE cuda_occupancy.h PATHS ${CUHONE_CUDA_ROOT}/include NO_DEFAULT_PATH)
if(CUHONE_OCCUPANCY_INCLUDE)
  add_program_test(occupancy -isystem ${CUHONE_OCCUPANCY_INCLUDE} -x c++ ${PROJECT_SOURCE_DIR}/runtime/device.c)
endif()
