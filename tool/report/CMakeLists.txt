include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

# What any command draws its pages with.
add_library(cuhone_pages STATIC axis.c chart.c html.c phrases.c)
target_link_libraries(cuhone_pages PUBLIC cuhone_json m)
cuhone_embed(cuhone_pages page.css page_style)

add_library(cuhone_reports STATIC
  changes.c decode.c figures.c json.c quote.c report.c sarif.c schema.c text.c transfer.c
  highlight.c page.c page_kernel.c page_plots.c
  ../front/tokens.c) # which needs no libclang
target_link_libraries(cuhone_reports PUBLIC cuhone_pages cuhone_toolchain)
target_compile_definitions(cuhone_reports PRIVATE CUHONE_VERSION="${PROJECT_VERSION}")
cuhone_embed(cuhone_reports report.css report_style)

target_sources(cuhone PRIVATE compare_command.c read.c report_command.c write.c)
target_link_libraries(cuhone PRIVATE cuhone_reports cuhone_pages)
