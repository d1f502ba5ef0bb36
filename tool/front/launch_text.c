// A launch is edited in four places, which must all be written out in one stretch of text:
//
//     ns::scale<T><<<grid, block>>>(a, n)   =>   ::ns::scale_launch<T>(grid, block, 0, 0, a, n)
//
// That stretch may be a macro's body or one of its arguments.
#include "tool/front/launch_text.h"

#include "tool/front/chevrons.h"
#include "tool/front/declaration.h"
#include "tool/front/effects.h"
#include "tool/front/macros.h"
#include "tool/front/syntax.h"

static const char *const assembled_by_macros =
    "macros put this launch together; write the kernel's name, <<<...>>> and the arguments in one place";

// Sets the tokens of `text`, as far as they can be found. Returns whether all were.
static bool find_tokens(const Unit *unit, const LaunchSite *site, LaunchText *text) {
    const CXCursor callee = bare_expression(first_child(site->call));
    const Position opening = spelling_position(unit, clang_getCursorLocation(site->configuration));
    const Position name = spelling_position(unit, clang_getCursorLocation(callee));
    const Position start = spelling_position(unit, clang_getRangeStart(clang_getCursorExtent(site->call)));
    if (!opening.file)
        return false;
    text->file = opening.file;
    text->opening = position_token(opening);
    text->closing = closing_chevrons(text->opening);
    if (!text->closing || name.file != opening.file || start.file != opening.file)
        return false;
    text->name = position_token(name);
    text->start = qualifier_start(text->name);
    return is_callee(text->name, text->opening) && text->start == position_token(start);
}

static bool has_token(const Token *from, const Token *to, const char *text) {
    for (const Token *token = from; token < to; token++)
        if (token_is(token, text))
            return true;
    return false;
}

// The edit depends on how many values stand between the chevrons, and on whether an argument follows.
static bool has_fixed_shape(const LaunchText *text, int argument_count) {
    const Token *argument = text->closing + 4;
    for (const Token *token = text->start; token <= argument; token++)
        if (token->directive != text->start->directive)
            return false;
    const bool is_pack = argument->kind == TOKEN_NAME && tokens_spell(argument + 1, "...");
    return !has_token(text->opening, text->closing, "__VA_ARGS__") &&
           (argument_count > 0 || !text->has_arguments || is_pack);
}

// Within a macro's argument, the commas between the chevrons separate arguments, and the edit hides them.
static const char *argument_refusal(const Parser *parser, const Unit *unit, const LaunchText *text) {
    const MacroTraits macros = enclosing_macros(parser->arena, unit, text->start);
    if (macros.stringifies)
        return "a macro turns this launch into a string, which an edit would change; move the launch into a "
               "function";
    if (macros.exists && !macros.is_variadic)
        return "the commas of this launch separate a macro's arguments; put the launch in parentheses";
    return NULL;
}

static bool is_in_macro(const Unit *unit, const LaunchSite *site) {
    const CXSourceLocation location = clang_getCursorLocation(site->configuration);
    return !same_position(spelling_position(unit, location), expansion_position(unit, location));
}

static const char *text_refusal(const Parser *parser, const Unit *unit, const LaunchSite *site,
                                const LaunchText *text) {
    Arena *arena = parser->arena;
    if (!token_is(text->name, text->family->name) ||
        !has_fixed_shape(text, written_arguments(arena, site->call).count))
        return "a macro or directive supplies a part of this launch; write the kernel's name, <<<...>>> and "
               "the first argument out";
    if (text->file != parser->files.items[0] && !parser->request->edit_headers)
        return "this launch is in a header; " HEADER_REMEDY;
    if (operands_interfere(arena, site->configuration, site->call))
        return "the launch shape and the arguments depend on the order of their evaluation; compute them in "
               "statements of their own";
    return is_in_macro(unit, site) ? argument_refusal(parser, unit, text) : NULL;
}

LaunchText read_launch_text(const Parser *parser, const Unit *unit, const LaunchSite *site,
                            const Family *family, LaunchContext context) {
    LaunchText text = {.family = family,
                       .configuration_count = written_arguments(parser->arena, site->configuration).count};
    if (!find_tokens(unit, site, &text) || !family) {
        text.refusal = assembled_by_macros;
        return text;
    }
    text.has_arguments = !token_is(text.closing + 4, ")");
    text.is_reusable = context.in_instantiation || text.opening->directive;
    text.refusal = context.on_device
                       ? "a launch from device code runs the original; launch from a host function"
                       : text_refusal(parser, unit, site, &text);
    return text;
}

void merge_launch_text(LaunchText *text, const LaunchText *use) {
    text->is_reusable |= use->is_reusable;
    if (text->refusal && text->family)
        return;
    if (use->refusal && use->family)
        text->refusal = use->refusal;
    else if (use->family != text->family || use->configuration_count != text->configuration_count)
        text->refusal =
            "the uses of this template or macro launch different kernels or shapes here; give each "
            "a launch of its own";
}

void refuse_if_ambiguous(LaunchText *text) {
    if (!text->refusal && text->is_reusable && text->family->has_namesake)
        text->refusal = "another use of this template or macro could launch another kernel of the same name; "
                        "give the kernels different names";
}
