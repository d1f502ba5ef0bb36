add_library(cuhone_support STATIC support/arena.c support/list.c support/remark.c support/text.c)
