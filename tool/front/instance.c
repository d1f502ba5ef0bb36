#include "tool/front/instance.h"

#include "tool/front/declaration.h"
#include "tool/front/dispatch.h"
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

// Returns whether any can be redirected.
static bool list_api_launches(Arena *arena, const Catalog *catalog, const Entry *entry, Instance *instance) {
    const int earlier = instance->launches.count;
    const bool is_possible = can_dispatch(arena, entry->function);
    FOR_EACH (at, entry->pointers) {
        if (is_possible && launches_pointers(catalog->api_callers))
            APPEND(arena, instance->launches, (Launch){.at = *at});
        else
            add_remark(arena, &instance->remarks, launch_remark(*at),
                       "a launch through this pointer runs the original; launch the kernel by its name");
    }
    FOR_EACH (launch, entry->api_launches) {
        const char *refusal = is_possible
                                  ? launch->caller->refusal
                                  : "a parameter is a reference or has no name at file scope; use <<<...>>>";
        if (refusal)
            add_remark(arena, &instance->remarks, launch_remark(launch->at),
                       "a launch through %s runs the original: %s", launch_api_name(arena, launch->call),
                       refusal);
        else
            APPEND(arena, instance->launches, (Launch){.at = launch->at});
    }
    return instance->launches.count > earlier;
}

// A launcher copies its arguments. With a body at hand, it is the lifter that refuses copies that do
// anything.
static bool has_plain_parameters(CXCursor kernel) {
    const CXType type = canonical_type(kernel);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        if (!clang_isPODType(clang_getArgType(type, (unsigned)i)))
            return false;
    return true;
}

// Why the kernel has to stay whatever its launches and its body are, or NULL.
static const char *entry_refusal(Arena *arena, const Unit *unit, const Entry *entry,
                                 const Instance *instance) {
    const CXCursor kernel = entry->function;
    if (kernel.kind == CXCursor_FunctionTemplate)
        return "this file does not instantiate the template; cuhone rewrites it in the files that launch it";
    if (entry->family->ban)
        return entry->family->ban;
    if (!clang_isCursorDefinition(kernel) && (!can_export(arena, kernel) || !has_plain_parameters(kernel)))
        return "the kernel is defined in another file, and is a template, is weak or takes more than plain "
               "structs; move "
               "its launches there, or its definition to a header";
    if (entry->family->refusal && entry->launches.count)
        return entry->family->refusal;
    if (!instance->address || !instance->site->template_arguments)
        return "a template argument or parameter type cannot be named outside its function or class; use a "
               "type at namespace scope";
    return opt_out_refusal(unit, kernel);
}

bool is_imported(const Instance *instance) {
    return instance->launches.count && !clang_isCursorDefinition(instance->site->entry->function);
}

static void lift_instance(Arena *arena, const Entry *entry, Instance *instance) {
    const Lifted lifted = lift_kernel(arena, entry->function, &instance->remarks);
    instance->kernel = lifted.kernel;
    instance->parameters = lifted.parameters;
    instance->parameter_names = lifted.parameter_names;
}

static const char *lacking_part(CXCursor kernel) {
    if (kernel.kind == CXCursor_FunctionTemplate)
        return "instantiation";
    return clang_isCursorDefinition(kernel) ? NULL : "definition";
}

Instance describe_instance(Arena *arena, const Unit *unit, const Catalog *catalog, const Entry *entry,
                           ErrorList errors) {
    KernelSite *site = NEW(arena, KernelSite);
    *site = (KernelSite){entry, .template_arguments = template_arguments(arena, entry->function)};
    Instance instance = {.name = entry_name(arena, entry),
                         .mangled = take_string(arena, clang_Cursor_getMangling(entry->function)),
                         .at = cursor_location(arena, entry->function),
                         .lacks = lacking_part(entry->function),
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
    const char *refusal = entry_refusal(arena, unit, entry, &instance);
    if (refusal) {
        refuse_instance(arena, &instance, "%s", refusal);
        return instance;
    }
    instance.remarks = entry->remarks;
    list_launches(arena, entry, &instance);
    site->is_dispatched = list_api_launches(arena, catalog, entry, &instance);
    site->is_unlaunched = !instance.launches.count && !instance.remarks.count;
    if (site->is_unlaunched && clang_isCursorDefinition(entry->function) &&
        can_export(arena, entry->function))
        APPEND(arena, instance.launches, (Launch){.at = instance.at});

    if (is_imported(&instance))
        add_remark(
            arena, &instance.remarks, launch_remark(instance.at),
            "the kernel is defined in another file; the launches here run the twins that cuhone makes there");
    else if (instance.launches.count)
        lift_instance(arena, entry, &instance);
    else if (site->is_unlaunched)
        refuse_instance(arena, &instance,
                        "this file does not launch the kernel; launch it from a host function here");
    return instance;
}
