# cuhone_embed(TARGET FILE NAME) lets TARGET's sources `#include "NAME.inc"`, which holds the bytes of
# FILE and a closing NUL as the initialiser of a char array. The word `edition_DIGEST` in FILE gets a digest
# of FILE for its second half.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  string(SHA256 digest "${hex}")
  string(SUBSTRING ${digest} 0 8 digest)
  string(HEX edition_DIGEST placeholder)
  string(HEX edition_${digest} edition)
  string(REPLACE ${placeholder} ${edition} hex "${hex}")
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  file(WRITE "${OUTPUT}" "${bytes} 0\n")
  return()
endif()

# The target cuhone_embedded makes all such files and compiles no C. It is for scripts/lint.
if(NOT TARGET cuhone_embedded)
  add_custom_target(cuhone_embedded)
endif()

# For a NAME.inc that a custom command of this folder makes.
function(cuhone_use_embedded target name)
  add_custom_target(cuhone_embedded_${name} DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
  add_dependencies(cuhone_embedded cuhone_embedded_${name})
  add_dependencies(${target} cuhone_embedded_${name})
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

function(cuhone_embed target file name)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${file}" "-DOUTPUT=${output}" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  cuhone_use_embedded(${target} ${name})
endfunction()
