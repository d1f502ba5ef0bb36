#include "tool/front/instance.h"

#include "tool/front/declaration.h"
#include "tool/front/lift/lift.h"
#include "tool/front/signature.h"
#include "tool/front/source.h"
#include "tool/front/syntax.h"

static Remark launch_remark(Location at) {
    return (Remark){.kind = REMARK_MISSED, .pass = "launch", .at = at};
}

void refuse_instance(Arena *arena, Instance *instance, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_remark(arena, &instance->remarks, launch_remark(instance->at), "%s",
               arena_vformat(arena, format, arguments));
    va_end(arguments);
    instance->kernel = NULL;
    instance->launches = (LaunchList){0};
}

const char *entry_name(Arena *arena, const Entry *entry) {
    const char *name = qualified_name(arena, entry->family->declaration);
    const char *arguments = template_arguments(arena, entry->function);
    return arena_format(arena, "%s%s", name ? name : entry->family->name, arguments ? arguments : "<...>");
}

static const char *address_of_kernel(Arena *arena, const Entry *entry, const char *name) {
    if (entry->family->declaration.kind != CXCursor_FunctionTemplate && !entry->family->is_overloaded)
        return arena_format(arena, "::%s", name);
    const char *type = kernel_pointer_type(arena, entry->function);
    return type ? arena_format(arena, "static_cast<%s>(::%s)", type, name) : NULL;
}

static void list_launches(Arena *arena, const Entry *entry, Instance *instance) {
    FOR_EACH (launch, entry->launches) {
        if (launch->text->refusal)
            add_remark(arena, &instance->remarks, launch_remark(launch->at), "%s", launch->text->refusal);
        else
            APPEND(arena, instance->launches, (Launch){.at = launch->at});
    }
}

// Why the kernel has to stay whatever its launches and its body are, or NULL.
static const char *entry_refusal(const Unit *unit, const Entry *entry, const Instance *instance) {
    if (entry->function.kind == CXCursor_FunctionTemplate)
        return "this file does not instantiate the template; cuhone rewrites it in the files that launch it";
    if (!clang_isCursorDefinition(entry->function))
        return "the kernel is defined in another file; move its launches there, or its definition to a "
               "header";
    if (entry->family->refusal)
        return entry->family->refusal;
    if (!instance->address || !instance->site->template_arguments)
        return "a template argument or parameter type cannot be named outside its function or class; use a "
               "type at namespace scope";
    return opt_out_refusal(unit, entry->function);
}

static void lift_instance(Arena *arena, const Entry *entry, Instance *instance) {
    const Lifted lifted = lift_kernel(arena, entry->function, &instance->remarks);
    instance->kernel = lifted.kernel;
    instance->parameters = lifted.parameters;
    instance->parameter_names = lifted.parameter_names;
}

Instance describe_instance(Arena *arena, const Unit *unit, const Entry *entry, ErrorList errors) {
    KernelSite *site = NEW(arena, KernelSite);
    *site = (KernelSite){entry, template_arguments(arena, entry->function)};
    Instance instance = {.name = entry_name(arena, entry),
                         .mangled = take_string(arena, clang_Cursor_getMangling(entry->function)),
                         .at = cursor_location(arena, entry->function),
                         .site = site};
    if (entry->function.kind != CXCursor_FunctionTemplate)
        instance.address = address_of_kernel(arena, entry, instance.name);

    const ParseError *error = error_touching(arena, unit, errors, entry->function);
    if (error) {
        add_remark(arena, &instance.remarks,
                   (Remark){.kind = REMARK_MISSED, .pass = "parse", .at = instance.at},
                   "clang rejects code that the kernel may depend on: %s", error->message);
        return instance;
    }
    const char *refusal = entry_refusal(unit, entry, &instance);
    if (refusal) {
        refuse_instance(arena, &instance, "%s", refusal);
        return instance;
    }
    instance.remarks = entry->remarks;
    list_launches(arena, entry, &instance);
    if (instance.launches.count)
        lift_instance(arena, entry, &instance);
    else if (!instance.remarks.count)
        refuse_instance(arena, &instance,
                        "this file does not launch the kernel; launch it from a host function here");
    return instance;
}
