add_library(cuhone_toolchain STATIC
  nvcc/arguments.c nvcc/host.c nvcc/markers.c nvcc/options.c nvcc/probe.c nvcc/resources.c
  system/files.c system/host.c system/process.c system/scratch.c system/time_limit.c system/words.c
  toolchain.c)
target_link_libraries(cuhone_toolchain PUBLIC cuhone_support)

add_library(cuhone_json STATIC system/json_cursor.c system/json_text.c)
target_link_libraries(cuhone_json PUBLIC cuhone_toolchain cuhone::jansson)

add_library(cuhone_devices STATIC devices.c)
target_link_libraries(cuhone_devices PUBLIC cuhone_json cuhone_runtime)

add_subdirectory(emit)
add_subdirectory(front)
add_subdirectory(rounding)

# The executable finds the module relative to itself, in the build tree as in an installation.
set(module_folder lib/cuhone)

add_executable(cuhone
  main.c
  cli/cache.c cli/commands.c cli/compile_commands.c cli/doctor.c cli/flags.c cli/opt.c cli/options.c
  cli/outputs.c cli/subcommands.c cli/wrap.c)
target_link_libraries(cuhone PRIVATE cuhone_toolchain cuhone_passes cuhone_devices cuhone::jansson cuhone::sqlite ${CMAKE_DL_LIBS})
target_compile_definitions(cuhone PRIVATE
  CUHONE_VERSION="${PROJECT_VERSION}"
  CUHONE_MODULE="${module_folder}/compiler.so"
  CUHONE_DROP_IN="${module_folder}/bin/nvcc"
  CUHONE_LIBCLANG="${CUHONE_LIBCLANG}"
  CUHONE_BUILD_NVCC="${CUHONE_NVCC}"
  CUHONE_LLVM_VERSION="${CUHONE_LLVM_VERSION}")
# A generator expression keeps multi-configuration generators from adding a folder.
set_target_properties(cuhone PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
install(TARGETS cuhone RUNTIME DESTINATION bin)

configure_file(${PROJECT_SOURCE_DIR}/packaging/nvcc ${PROJECT_BINARY_DIR}/${module_folder}/bin/nvcc COPYONLY)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/packaging/nvcc DESTINATION ${module_folder}/bin)

add_library(cuhone_trial STATIC erratum.c trial.c)
target_link_libraries(cuhone_trial PUBLIC cuhone_rounding cuhone_emit)

# Everything that needs libclang.
add_library(cuhone_compiler MODULE account.c hone.c)
target_link_libraries(cuhone_compiler PRIVATE
  cuhone_trial cuhone_rounding cuhone_front cuhone_emit cuhone_passes cuhone_devices cuhone_toolchain cuhone::jansson)
set_target_properties(cuhone_compiler PROPERTIES
  PREFIX "" OUTPUT_NAME compiler
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${module_folder}>
  INSTALL_RPATH_USE_LINK_PATH ON)
# The module's functions have plain names. None may bind to a namesake in the C library.
target_link_options(cuhone_compiler PRIVATE LINKER:-Bsymbolic)
if(NOT CMAKE_C_FLAGS MATCHES -fsanitize) # the executable holds a sanitizer's runtime
  target_link_options(cuhone_compiler PRIVATE LINKER:--no-undefined)
endif()
add_dependencies(cuhone cuhone_compiler)
install(TARGETS cuhone_compiler LIBRARY DESTINATION ${module_folder})

# Each adds to the executable or to the module.
foreach(folder driver report tune calibrate readahead adapt meter jobs cluster)
  add_subdirectory(${folder})
endforeach()
