add_executable(show_splice show_splice.c)
target_link_libraries(show_splice PRIVATE cuhone_front)
target_compile_definitions(show_splice PRIVATE CUHONE_NVCC="${CUHONE_NVCC}")

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  add_test(NAME splice.${name}
    COMMAND bash run_case.sh ${case} $<TARGET_FILE:show_splice> ${CUHONE_FILECHECK} ${CUHONE_NVCC}
            ${CMAKE_CURRENT_BINARY_DIR}/${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(splice.${name} PROPERTIES LABELS splice TIMEOUT 600)
endforeach()
