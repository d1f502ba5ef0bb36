add_library(cuhone_profile STATIC profile_file.c)
target_link_libraries(cuhone_profile PUBLIC cuhone_passes cuhone_json)

target_sources(cuhone_compiler PRIVATE choose.c follow.c)
target_link_libraries(cuhone_compiler PRIVATE cuhone_profile)

target_sources(cuhone PRIVATE journal.c progress.c tune.c)
target_link_libraries(cuhone PRIVATE cuhone_profile)
target_compile_definitions(cuhone PRIVATE CUHONE_TUNER_MODULE="${module_folder}/tuner.so")
add_dependencies(cuhone cuhone_tuner)
