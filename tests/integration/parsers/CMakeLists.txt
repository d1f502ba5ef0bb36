# libFuzzer on the parsers that we wrote. It needs clang, whatever compiles the rest, so the sources that parse
# are compiled again here, with coverage and sanitizers. What else they call comes from the ordinary libraries.
set(sources
  passes/support/list.c passes/support/text.c tool/system/json_cursor.c tool/system/words.c
  tool/nvcc/arguments.c tool/nvcc/markers.c tool/nvcc/options.c tool/nvcc/probe.c tool/nvcc/resources.c
  tool/driver/dependencies.c tool/driver/mirror.c tool/driver/skim.c
  tool/rounding/definitions.c tool/rounding/ptx.c
  tool/cluster/slurm.c tool/devices.c tool/jobs/fields.c tool/jobs/file.c tool/meter/inbox.c
  tool/readahead/disks.c tool/report/decode.c tool/tune/profile_file.c runtime/adapt/datagram.c)
set(libraries
  cuhone_placement cuhone_ledger cuhone_reports cuhone_pages cuhone_passes cuhone_runtime cuhone_json
  cuhone_toolchain cuhone_support)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)

# These are only here so that clang-tidy and editors know how to read them.
add_library(cuhone_fuzzer_sources OBJECT EXCLUDE_FROM_ALL compiler.c formats.c main.c slurm.c)
target_link_libraries(cuhone_fuzzer_sources PRIVATE cuhone_runtime cuhone::jansson)
get_target_property(own cuhone_fuzzer_sources SOURCES)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(objects "")
foreach(source IN LISTS own sources)
  cmake_path(ABSOLUTE_PATH source)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  string(MAKE_C_IDENTIFIER ${name} object)
  add_custom_command(OUTPUT ${object}.o DEPENDS ${source} DEPFILE ${object}.d
    COMMAND ${CUHONE_CLANGXX} -x c -std=gnu11 -D_GNU_SOURCE -g1 ${sanitizers}
            "-I$<JOIN:$<TARGET_PROPERTY:cuhone_fuzzer_sources,INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF ${object}.d -MT ${CMAKE_CURRENT_BINARY_DIR}/${object}.o -c ${source} -o ${object}.o
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects ${object}.o)
endforeach()

list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_custom_command(OUTPUT fuzz_parser DEPENDS ${objects} ${libraries}
  COMMAND ${CUHONE_CLANGXX} ${sanitizers} ${objects} ${archives} ${CUHONE_JANSSON} ${CUHONE_SODIUM} -o fuzz_parser
          -Wl,--wrap=is_file,--wrap=read_file,--wrap=write_file,--wrap=run_captured
  VERBATIM)
add_custom_target(cuhone_parser_fuzzer ALL DEPENDS fuzz_parser)

file(GLOB seeds CONFIGURE_DEPENDS seeds/*)
foreach(seed IN LISTS seeds)
  cmake_path(GET seed FILENAME parser)
  add_test(NAME fuzz.parser.${parser}
    COMMAND ${CMAKE_CURRENT_BINARY_DIR}/fuzz_parser -seed=1 -runs=4000 -max_len=4096 -timeout=60 -seed_inputs=${seed})
  set_tests_properties(fuzz.parser.${parser} PROPERTIES ENVIRONMENT PARSER=${parser} LABELS fuzz TIMEOUT 600)
endforeach()
