add_library(cuhone_runtime STATIC device.c)
