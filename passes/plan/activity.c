#include "passes/plan/activity.h"

#include "passes/ir/arithmetic.h"
#include "passes/ir/walk.h"
#include "passes/transform/twin.h"

static int threads_in(const int block[3]) {
    return block[0] * block[1] * block[2];
}

Activity whole_block(const int block[3]) {
    return (Activity){0, UINT32_MAX >> (WARP_SIZE - least_of(threads_in(block), WARP_SIZE)), 1};
}

void choose_thread(Sample *sample, const int block[3], int rank) {
    sample->thread[0] = rank % block[0];
    sample->thread[1] = rank / block[0] % block[1];
    sample->thread[2] = rank / block[0] / block[1];
}

static bool is_data(const Expr *expr, void *context) {
    const Sample *sample = context;
    if (expr->op != OP_VAR || expr->var->storage == STORAGE_PARAM)
        return expr->op == OP_ELEMENT || expr->type->kind == TYPE_FLOAT;
    FOR_EACH (definition, sample->definitions)
        if (definition->var == expr->var)
            return find_in_expr(definition->value, is_data, context);
    return true;
}

bool depends_on_data(Sample sample, const Expr *expr) {
    return find_in_expr(expr, is_data, &sample);
}

static bool takes(Sample *sample, const int block[3], int rank, const Expr *condition, bool wanted) {
    choose_thread(sample, block, (int)least_of(rank, threads_in(block) - 1));
    return !!sample_value(sample, condition) == wanted;
}

// A warp is judged by its first and its last thread.
Activity activity_under(Activity outer, Sample sample, const int block[3], const Expr *condition,
                        bool wanted) {
    if (depends_on_data(sample, condition))
        return outer;
    const int warps = (int)divide_up(threads_in(block), WARP_SIZE);
    Activity inner = {.warp = -1};
    for (int warp = 0; warp < warps; warp++)
        if (takes(&sample, block, warp * WARP_SIZE, condition, wanted) ||
            takes(&sample, block, (warp + 1) * WARP_SIZE - 1, condition, wanted)) {
            inner.warp = inner.warp < outer.warp ? warp : inner.warp;
            inner.share += 1.0 / warps;
        }
    for (int lane = 0; inner.warp >= 0 && lane < WARP_SIZE; lane++)
        inner.threads |= (uint32_t)takes(&sample, block, inner.warp * WARP_SIZE + lane, condition, wanted)
                         << lane;
    inner.threads &= outer.threads;
    inner.share = inner.share < outer.share ? inner.share : outer.share;
    return inner.threads ? inner : outer;
}

bool is_first_thread_only(Sample sample, const int block[3], const Expr *condition) {
    if (depends_on_data(sample, condition) || takes(&sample, block, 0, condition, true))
        return false;
    sample.block[0] = sample.block[1] = sample.block[2] = 0;
    return takes(&sample, block, 0, condition, true) && !takes(&sample, block, 1, condition, true);
}

double share_of_lanes(Activity activity, Sample sample, const int block[3], const Stmt *lanes,
                      const Expr *condition, bool wanted) {
    if (depends_on_data(sample, condition))
        return 1;
    const int first = activity.warp * WARP_SIZE;
    double count = 0;
    sample.stepped = lanes->var;
    for (sample.step = 0; sample.step < lanes->end->integer; sample.step++)
        count += takes(&sample, block, first, condition, wanted) ||
                 takes(&sample, block, first + WARP_SIZE - 1, condition, wanted);
    return count > 0 ? count / (double)lanes->end->integer : 1;
}
