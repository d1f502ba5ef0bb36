#include "tool/front/history.h"

#include "tool/front/syntax.h"

struct History {
    Arena *arena;
    CursorMap writes; // variable -> WriteList
    CursorMap calls;  // function -> CallList
    CursorMap times;  // call or return statement -> int
    int now;
};

// The value under `key`, which starts as `size` zero bytes.
static void *slot(CursorMap *map, CXCursor key, size_t size) {
    void *value = cursor_map_get(map, key);
    if (!value)
        cursor_map_put(map, key, value = arena_alloc(map->arena, size));
    return value;
}

static void note_write(History *history, Change change, const Region *region) {
    WriteList *writes = slot(&history->writes, change.place.variable, sizeof *writes);
    APPEND(history->arena, *writes, (Write){change, history->now, region});
}

static void note_call(History *history, CXCursor call) {
    const CXCursor callee = clang_getCursorReferenced(call);
    if (is_function(callee) && !is_in_system_header(callee)) {
        CallList *calls = slot(&history->calls, clang_getCanonicalCursor(callee), sizeof *calls);
        APPEND(history->arena, *calls, (Call){call, history->now});
    }
}

static void note_operation(History *history, CXCursor operation, const Region *region) {
    history->now++;
    if (operation.kind == CXCursor_CallExpr || operation.kind == CXCursor_ReturnStmt)
        *(int *)slot(&history->times, operation, sizeof(int)) = history->now;
    if (operation.kind == CXCursor_CallExpr)
        note_call(history, operation);
    if (operation.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(operation))
        note_write(history,
                   (Change){{operation, NULL},
                            clang_Cursor_getVarDeclInitializer(operation),
                            CXBinaryOperator_Assign},
                   region);
    const ChangeList changes = direct_changes(history->arena, operation);
    FOR_EACH (change, changes)
        note_write(history, *change, region);
}

static bool repeats(CXCursor code) {
    return code.kind == CXCursor_WhileStmt || code.kind == CXCursor_DoStmt ||
           code.kind == CXCursor_CXXForRangeStmt || code.kind == CXCursor_LambdaExpr;
}

static bool branches(CXCursor code) {
    return code.kind == CXCursor_IfStmt || code.kind == CXCursor_ConditionalOperator ||
           code.kind == CXCursor_SwitchStmt || code.kind == CXCursor_CaseStmt ||
           code.kind == CXCursor_DefaultStmt || code.kind == CXCursor_CXXTryStmt;
}

static void trace(History *history, CXCursor code, const Region *region);

static void trace_region(History *history, CXCursor code, Region shape) {
    Region *region = NEW(history->arena, Region);
    *region = shape;
    region->start = history->now + 1;
    trace(history, code, region);
    region->end = history->now;
}

// Its first clause runs once, and its step runs after its body. libclang does not say which clauses are
// missing.
static void trace_for(History *history, CXCursor loop, const Region *outer) {
    const CursorList parts = cursor_children(history->arena, loop);
    const int first = parts.count == 4 || parts.items[0].kind == CXCursor_DeclStmt;
    if (first)
        trace(history, parts.items[0], outer);
    Region *region = NEW(history->arena, Region);
    *region = (Region){.outer = outer, .start = history->now + 1, .repeats = true};
    trace(history, parts.items[parts.count - 1], region);
    for (int i = first; i < parts.count - 1; i++)
        trace(history, parts.items[i], region);
    region->end = history->now;
}

static void trace(History *history, CXCursor code, const Region *region) {
    if (code.kind == CXCursor_ForStmt) {
        trace_for(history, code, region);
        return;
    }
    const CursorList children = cursor_children(history->arena, code);
    FOR_EACH (child, children) {
        if (branches(code) || repeats(*child))
            trace_region(history, *child, (Region){.outer = region, .repeats = repeats(*child)});
        else
            trace(history, *child, region);
    }
    note_operation(history, code, region);
}

const History *trace_history(Arena *arena, CursorList host_code) {
    History *history = NEW(arena, History);
    *history = (History){arena, {.arena = arena}, {.arena = arena}, {.arena = arena}, 0};
    FOR_EACH (definition, host_code)
        trace_region(history, *definition, (Region){0});
    return history;
}

WriteList writes_to(const History *history, CXCursor variable) {
    const WriteList *writes = cursor_map_get(&history->writes, variable);
    return writes ? *writes : (WriteList){0};
}

CallList calls_to(const History *history, CXCursor function) {
    const CallList *calls = cursor_map_get(&history->calls, clang_getCanonicalCursor(function));
    return calls ? *calls : (CallList){0};
}

int time_of(const History *history, CXCursor code) {
    const int *time = cursor_map_get(&history->times, code);
    return time ? *time : 0;
}

bool region_holds(const Region *region, int time) {
    return region->start <= time && time <= region->end;
}
