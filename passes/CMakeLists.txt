add_library(cuhone_support STATIC support/arena.c support/list.c support/remark.c support/text.c)

add_library(cuhone_passes STATIC
  ir/arithmetic.c ir/expr.c ir/rewrite.c ir/search.c ir/stmt.c ir/type.c ir/verify.c
  analysis/access.c analysis/dependence.c analysis/fast_math.c analysis/need.c analysis/poly.c analysis/range.c
  normal/axes.c normal/domain.c normal/exact.c normal/folding.c normal/guesses.c normal/hazards.c normal/loops.c
  normal/nest.c normal/overlap.c normal/shape.c normal/simplify.c normal/trees.c normal/variables.c
  # The passes, and what they share
  transform/carry.c transform/coarsen.c transform/combine.c transform/divide.c transform/gather.c transform/hold.c transform/pad.c
  transform/prefetch.c transform/privatise.c transform/promote.c transform/prune.c transform/remap.c
  transform/reorder.c transform/seek.c transform/split.c transform/stage.c transform/unroll.c transform/vectorize.c transform/warp.c
  transform/alignment.c transform/blocks.c transform/crew.c transform/distribute.c transform/edge.c transform/interior.c transform/overhang.c transform/tile.c
  transform/own.c transform/rows.c transform/transpose.c transform/twin.c transform/window.c
  plan/activity.c plan/appraise.c plan/cost.c plan/footprint.c plan/habits.c plan/held.c plan/operations.c plan/pipeline.c
  plan/plan.c plan/sample.c plan/search.c plan/settings.c plan/size.c plan/taste.c plan/threshold.c plan/traffic.c plan/work.c)
add_subdirectory(tuning)
target_link_libraries(cuhone_passes PUBLIC cuhone_support cuhone_runtime m)
