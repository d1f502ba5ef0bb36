// Checks in a compiled twin the one kind of fusion that cannot be pinned.
#include "tool/rounding/ptxas.h"
#include "tool/rounding/rounding.h"

#include <string.h>

static bool is_fusing_sum(const Value *value) {
    return value->kind == VALUE_SUM && strstr(value->instruction->function, "6cuhone10add_fusing");
}

bool twin_fuses_alike(Arena *arena, const Toolchain *toolchain, Target target, const char *ptx,
                      const char *entry) {
    const Entry *twin = read_entry(arena, ptx, entry);
    if (!twin || !twin->has_line_info)
        return false;
    const Dataflow dataflow = read_dataflow(arena, twin);
    bool is_open = false;
    FOR_EACH (value, dataflow.values)
        is_open |= is_fusing_sum(*value) && (*value)->fused == NOT_FUSED;
    if (is_open && !settle_fusions(arena, toolchain, target, &dataflow))
        return false;
    FOR_EACH (value, dataflow.values)
        if (is_fusing_sum(*value) && (*value)->fused == NOT_FUSED)
            return false;
    return true;
}
