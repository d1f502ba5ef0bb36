add_test(NAME bench.timing COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/timing.py)
set_tests_properties(bench.timing PROPERTIES ENVIRONMENT CLANGXX=${CUHONE_CLANGXX} LABELS bench TIMEOUT 300)

add_command_tests(bench energy.sh)
set_property(TEST bench/energy APPEND PROPERTY ENVIRONMENT CLANGXX=${CUHONE_CLANGXX})
