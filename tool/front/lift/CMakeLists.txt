add_library(cuhone_lift STATIC
  # What libclang shows and hides
  bounds.c cursor.c written.c
  # Types, places, values and objects
  arithmetic.c lifter.c object.c order.c place.c shape.c value.c
  # Expressions
  conditional.c expression.c initialise.c operators.c variable.c
  # Calls
  call.c construct.c functions.c groups.c half.c inline.c lambda.c library.c opaque.c
  # Statements
  exits.c loop.c statement.c switch.c unused.c
  # Kernels
  lift.c parameters.c)
target_link_libraries(cuhone_lift PUBLIC cuhone_passes cuhone_toolchain cuhone::libclang)

# Only since version 20 does libclang show the bases of an instantiated template.
get_filename_component(clang_version ${CUHONE_CLANG_RESOURCE_DIR} NAME)
if(clang_version VERSION_GREATER_EQUAL 20)
  target_compile_definitions(cuhone_lift PRIVATE CUHONE_CLANG_SHOWS_BASES)
endif()
