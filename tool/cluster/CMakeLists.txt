# The policy is pure, so that the tests and the simulation run the very code that places jobs.
add_library(cuhone_placement STATIC
  policy/card.c policy/fault.c policy/fit.c policy/mtbf.c policy/place.c policy/wear.c)
target_link_libraries(cuhone_placement PUBLIC cuhone_support cuhone_runtime m)

add_library(cuhone_slurm STATIC hostlist.c slurm.c)
target_link_libraries(cuhone_slurm PUBLIC cuhone_placement cuhone_toolchain)

target_sources(cuhone PRIVATE
  batch.c collect.c demand.c dispatch.c evidence.c explain.c follow.c gpus.c health.c history.c import.c listing.c
  local.c monitor.c nodes.c note.c order.c site.c submit.c survey.c)
target_link_libraries(cuhone PRIVATE cuhone_slurm)
