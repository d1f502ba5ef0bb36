include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

# What the pass generates. tool/front/readahead.c finds the reads.
add_library(cuhone_readahead STATIC readers.c)
target_link_libraries(cuhone_readahead PUBLIC cuhone_support)
foreach(name lookahead descriptor stdio fstream mapping)
  cuhone_embed(cuhone_readahead generated/${name}.cuh ${name})
endforeach()

# `cuhone storage`
add_library(cuhone_storage OBJECT disks.c storage.c storage_plan.c)
target_link_libraries(cuhone_storage PUBLIC cuhone_json m)
cuhone_embed(cuhone_storage example.json example)
target_link_libraries(cuhone PRIVATE cuhone_storage)
