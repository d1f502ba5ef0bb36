# What `cuhone run` and `cuhone meter` preload to make an unmodified program hold limits. It uses the shared
# library, so that it sets the same flags as the launchers and the meter see.
add_library(cuhone_pacer MODULE gates.c gpus.c interpose.c ../../clock.c ../../driver.c ../../error.c)
target_link_libraries(cuhone_pacer PRIVATE cuhone_runtime_shared)
set_source_files_properties(interpose.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
target_link_options(cuhone_pacer PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(cuhone_pacer PROPERTIES
  PREFIX "" OUTPUT_NAME cuhone-pacer C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cuhone
  BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN/..)
install(TARGETS cuhone_pacer LIBRARY DESTINATION lib/cuhone)
