add_executable(show_lifted show_lifted.c)
target_link_libraries(show_lifted PRIVATE cuhone_front cuhone_lift)
target_compile_definitions(show_lifted PRIVATE CUHONE_NVCC="${CUHONE_NVCC}")

# One test for each file of the folder.
function(add_lift_tests folder script)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cu)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME lift.${folder}.${name} COMMAND ${CMAKE_COMMAND} -E env
      SHOW_LIFTED=$<TARGET_FILE:show_lifted>
      NVCC=${CUHONE_NVCC}
      FILECHECK=${CUHONE_FILECHECK}
      CLANGXX=${CUHONE_CLANGXX}
      ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${source} ${CMAKE_CURRENT_BINARY_DIR}/${folder}/${name})
    set_tests_properties(lift.${folder}.${name} PROPERTIES LABELS lift TIMEOUT 300)
  endforeach()
endfunction()

add_lift_tests(cases check-text)
add_lift_tests(programs check-results)
