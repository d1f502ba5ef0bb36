add_executable(show_pinned show_pinned.c)
target_link_libraries(show_pinned PRIVATE cuhone_rounding)

add_executable(compare_dataflow compare_dataflow.c)
target_link_libraries(compare_dataflow PRIVATE cuhone_dataflow)

function(add_rounding_test name)
  add_test(NAME rounding.${name} COMMAND ${CMAKE_COMMAND} -E env
    SHOW_PINNED=$<TARGET_FILE:show_pinned>
    COMPARE_DATAFLOW=$<TARGET_FILE:compare_dataflow>
    NVCC=${CUHONE_NVCC}
    FILECHECK=${CUHONE_FILECHECK}
    ${ARGN})
  set_tests_properties(rounding.${name} PROPERTIES LABELS rounding TIMEOUT 600)
endfunction()

file(GLOB cases CONFIGURE_DEPENDS cases/*.cu)
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  add_rounding_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/check-pinned ${case})
endforeach()

add_rounding_test(unpinned ${CMAKE_CURRENT_SOURCE_DIR}/check-unpinned ${CMAKE_CURRENT_SOURCE_DIR}/unpinned.cu)
