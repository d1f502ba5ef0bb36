#include "tool/front/lift/switch.h"

#include "tool/front/lift/arithmetic.h"
#include "tool/front/lift/exits.h"
#include "tool/front/lift/expression.h"
#include "tool/front/lift/statement.h"

// The statements from one group of labels to the next.
typedef struct {
    const Expr *matches; // its case labels
    bool is_default;
    CursorList statements;
} Section;

typedef LIST(Section) SectionList;

static bool is_label(CXCursor statement) {
    return statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt;
}

static enum CXChildVisitResult find_label(CXCursor node, CXCursor parent, CXClientData found) {
    (void)parent;
    *(bool *)found |= is_label(node);
    return node.kind == CXCursor_SwitchStmt ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static bool hides_label(CXCursor statement) {
    bool found = false;
    if (statement.kind != CXCursor_SwitchStmt)
        clang_visitChildren(statement, find_label, &found);
    return found;
}

// Adds the label to the section, and returns the statement that it labels.
static CXCursor add_label(Lifter *lifter, Section *section, const Expr *selector, CXCursor label) {
    Arena *const arena = lifter->arena;
    const CursorList children = cursor_children(arena, label);
    if (label.kind == CXCursor_DefaultStmt) {
        section->is_default = true;
        return children.items[0];
    }
    const Expr *const value = children.count == 2 ? evaluate_scalar(lifter, children.items[0]) : NULL;
    if (!value)
        cannot_lift(lifter, "case ranges are not supported; list each value");
    section->matches = binary(arena, OP_OR, section->matches,
                              binary(arena, OP_EQ, selector, cast(arena, selector->type, value)));
    return children.items[1];
}

static SectionList find_sections(Lifter *lifter, const Expr *selector, CXCursor body) {
    Arena *const arena = lifter->arena;
    const CursorList statements =
        body.kind == CXCursor_CompoundStmt ? cursor_children(arena, body) : (CursorList){&body, 1};
    SectionList sections = {0};
    FOR_EACH (item, statements) {
        CXCursor statement = *item;
        if (is_label(statement))
            APPEND(arena, sections, (Section){.matches = bool_const(arena, false)});
        while (is_label(statement))
            statement = add_label(lifter, &sections.items[sections.count - 1], selector, statement);
        if (!sections.count || hides_label(statement))
            cannot_lift(
                lifter,
                "this switch jumps into a block or over a statement; put each label at its top level");
        APPEND(arena, sections.items[sections.count - 1].statements, statement);
    }
    return sections;
}

static Block lift_sections(Lifter *lifter, SectionList sections) {
    Arena *const arena = lifter->arena;
    const Expr *is_unmatched = bool_const(arena, true);
    FOR_EACH (section, sections)
        is_unmatched = binary(arena, OP_AND, is_unmatched, unary(arena, OP_NOT, section->matches));

    const Block outer = begin_block(lifter);
    const Expr *falls_in = bool_const(arena, false);
    FOR_EACH (section, sections) {
        const Expr *runs = binary(arena, OP_OR, falls_in, section->matches);
        if (section->is_default) // whatever gets as far as a last `default` runs it
            runs = section + 1 == section_end ? bool_const(arena, true)
                                              : binary(arena, OP_OR, runs, is_unmatched);
        const Block block = is_int(runs, 0) ? (Block){0} : lift_nested(lifter, section->statements);
        if (runs->op == OP_INT)
            resume_block(lifter, block);
        else
            emit_if(lifter, runs, block, (Block){0});
        falls_in = ends_in_jump(block) ? bool_const(arena, false) : runs;
    }
    return end_block(lifter, outer);
}

void lift_switch(Lifter *lifter, CXCursor statement) {
    Arena *const arena = lifter->arena;
    const CursorList children = lift_preamble(lifter, statement);
    const Expr *selector =
        promote_integer(arena, operand_scalar(lifter, lift_expression(lifter, children.items[0])));
    if (selector->op != OP_INT)
        selector = emit_constant(lifter, "selector", selector);
    const SectionList sections = find_sections(lifter, selector, children.items[1]);

    const Stmt *const outer_break = lifter->frame->on_break, *const marker = new_exit_marker(arena);
    lifter->frame->on_break = marker;
    resume_block(lifter, remove_exits(arena, lift_sections(lifter, sections), marker, "done"));
    lifter->frame->on_break = outer_break;
}
