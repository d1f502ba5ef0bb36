# One test on the emulator for each recipe of each case, and one on the GPU for each case and sanitizer.

set(run ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --jobs 1 --build ${CMAKE_CURRENT_BINARY_DIR}
        --cuhone $<TARGET_FILE:cuhone> --clangxx ${CUHONE_CLANGXX} --nvcc ${CUHONE_NVCC})

function(add_emulated_test name)
  add_test(NAME execution.${name} COMMAND ${run} ${ARGN})
  set_tests_properties(execution.${name} PROPERTIES LABELS execution TIMEOUT 600)
endfunction()

# The tests of one case share its binaries, so they take turns.
function(add_gpu_test name case)
  add_test(NAME gpu.${name} COMMAND ${run} ${case} ${ARGN})
  set_tests_properties(gpu.${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu.${case} TIMEOUT 900)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS cases/*.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  get_filename_component(case ${source} NAME_WE)
  file(STRINGS ${source} lines REGEX "^// RECIPE:")
  set(number 0)
  foreach(line IN LISTS lines)
    math(EXPR number "${number} + 1")
    string(REGEX REPLACE "^// RECIPE: *" "" recipe "${line}")
    add_emulated_test(${case}.${number} ${case} "--recipe=${recipe}")
  endforeach()
  add_gpu_test(${case} ${case} --gpu)
  add_gpu_test(${case}.memcheck ${case} --sanitizer memcheck)
  add_gpu_test(${case}.racecheck ${case} --sanitizer racecheck)
endforeach()

# The suite must notice a guard that lacks a check.
set(vectorized "--recipe=--set coarsen.x=4 --set vectorize.bytes=16")
add_emulated_test(without_overlap_check aliasing ${vectorized} --mutate apart
                  --scenario accumulator_among_its_inputs)
add_emulated_test(without_alignment_check aliasing ${vectorized} --mutate aligned --scenario misaligned_pointers)

function(add_self_test scenario expected)
  add_emulated_test(emulator.${scenario} ${CMAKE_CURRENT_SOURCE_DIR}/emulator/self_test.cu --scenario ${scenario})
  set_tests_properties(execution.emulator.${scenario} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}" RESOURCE_LOCK emulator)
endfunction()

add_self_test(known_answers " 0 failures")
add_self_test(global_overrun "heap-buffer-overflow")
add_self_test(static_shared_overrun "out of bounds|global-buffer-overflow")
add_self_test(dynamic_shared_overrun "use-after-poison")
add_self_test(misaligned_vector "misaligned address")
add_self_test(deadlock "waits for a lane that never comes")
