# What an installation holds besides the program and its modules. The layout is fixed, with lib/ on every
# system, because the parts find each other by relative paths.

# A project that has fetched cuhone gets what find_package() would give it.
set_property(GLOBAL PROPERTY CUHONE_PREFIX ${PROJECT_BINARY_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/Optimize.cmake)
add_executable(cuhone::cuhone ALIAS cuhone)
add_library(cuhone::runtime ALIAS cuhone_runtime)
add_library(cuhone::runtime_shared ALIAS cuhone_runtime_shared)
set_target_properties(cuhone_runtime cuhone_runtime_shared PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib> LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>
  DEBUG_POSTFIX "")
if(NOT is_top_level)
  return()
endif()

install(TARGETS cuhone_runtime cuhone_runtime_shared DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/include/ DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/share/ DESTINATION share/cuhone USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/cuhone)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/cuhone)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME cuhone)

configure_file(cuhone.pc.in cuhone.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cuhone.pc DESTINATION lib/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cuhoneConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cuhoneConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/cuhoneConfigVersion.cmake
  ${PROJECT_SOURCE_DIR}/cmake/Optimize.cmake ${PROJECT_SOURCE_DIR}/cmake/GatherReports.cmake
  DESTINATION lib/cmake/cuhone)

set(manual ${PROJECT_BINARY_DIR}/share/man/man1/cuhone.1)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:cuhone> ${manual}
  DEPENDS cuhone write-manual
  VERBATIM)
add_custom_target(cuhone_manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The cuhone project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
  "It stands in front of nvcc, writes a specialised twin of each kernel that can gain,\nand checks the twin's assumptions at each launch.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The parser reads clang's own headers. The CUDA Toolkit comes under too many names to depend on.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${CUHONE_LLVM_VERSION}-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, libsodium-dev, libmicrohttpd12")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
include(CPack)
