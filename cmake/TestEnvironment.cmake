# CTest reads this before it starts any test. No test is to be answered from the user's cache, write to it or to
# the user's histories, or run with the user's options.
set(ENV{CUHONE_CACHE} off)
foreach(name CUHONE_OPTIONS CUHONE_HISTORY CUHONE_CLUSTER_HISTORY CUHONE_OFF CUHONE_TRACE)
  unset(ENV{${name}})
endforeach()
