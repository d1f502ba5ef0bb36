include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

# Reading compiled kernels needs no parser.
add_library(cuhone_dataflow STATIC dataflow.c definitions.c match.c origin.c ptx.c ptxas.c twin.c)
target_link_libraries(cuhone_dataflow PUBLIC cuhone_toolchain m)

add_library(cuhone_rounding STATIC
  constants.c factors.c flow.c fold.c observe.c pin.c probe.c rounding.c sites.c)
target_link_libraries(cuhone_rounding PUBLIC cuhone_dataflow cuhone_emit cuhone_front)
cuhone_embed(cuhone_rounding probe.cuh probe)
