# The job file, which `cuhone submit` reads too.
add_library(cuhone_job_file STATIC fields.c file.c)
target_link_libraries(cuhone_job_file PUBLIC cuhone_json)

target_link_libraries(cuhone PRIVATE cuhone_job_file cuhone_limits)
target_sources(cuhone PRIVATE
  children.c feed.c gpus.c intake.c journal.c lock.c loop.c outcome.c progress.c run.c schedule.c settings.c
  spawn.c stage.c summary.c summary_json.c summary_page.c)
