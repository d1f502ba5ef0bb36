add_executable(cuhone_test_report_parts parts.c)
target_link_libraries(cuhone_test_report_parts PRIVATE cuhone_reports)
add_test(NAME report.parts COMMAND cuhone_test_report_parts)

add_test(NAME report.commands COMMAND ${CMAKE_COMMAND} -E env
  CUHONE=$<TARGET_FILE:cuhone> ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/commands.py)
set_tests_properties(report.parts report.commands PROPERTIES LABELS report TIMEOUT 300)
