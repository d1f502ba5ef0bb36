add_library(cuhone_support STATIC support/arena.c support/list.c support/remark.c support/text.c)

add_library(
  cuhone_passes STATIC
  ir/expr.c
  ir/rewrite.c
  ir/search.c
  ir/stmt.c
  ir/type.c
  ir/verify.c
  plan/settings.c)
target_link_libraries(cuhone_passes PUBLIC cuhone_support m)
