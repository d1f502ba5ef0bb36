# Cases in driver/ run the executable with a scripted compiler, which misbehaves on demand.
# Cases in pipeline/ run it with the real one.
add_library(cuhone_scripted_compiler MODULE scripted_compiler.c)
target_link_libraries(cuhone_scripted_compiler PRIVATE cuhone_toolchain)

add_command_tests(cli driver/*.sh pipeline/*.sh)
