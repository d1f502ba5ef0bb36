add_executable(show_lifted show_lifted.c)
target_link_libraries(show_lifted PRIVATE cuhone_front)
target_compile_definitions(show_lifted PRIVATE CUHONE_NVCC="${CUHONE_NVCC}")
