add_library(cuhone_toolchain STATIC
  nvcc/arguments.c nvcc/options.c nvcc/probe.c system/files.c system/process.c system/words.c toolchain.c)
target_link_libraries(cuhone_toolchain PUBLIC cuhone_support)

add_subdirectory(emit)
add_subdirectory(front)
add_subdirectory(rounding)
