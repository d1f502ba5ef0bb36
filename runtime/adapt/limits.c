#include "runtime/adapt/limits.h"

#include "runtime/error.h"
#include "runtime/sized.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

const CuhoneLimitVariable cuhone_limit_variables[CUHONE_LIMIT_VARIABLE_COUNT] = {
    {"CUHONE_MAX_POWER", offsetof(CuhoneLimits, max_watts), 1, 100000, 1, true},
    {"CUHONE_MAX_TEMPERATURE", offsetof(CuhoneLimits, max_celsius), 1, 150, 1, true},
    {"CUHONE_MIN_PERFORMANCE", offsetof(CuhoneLimits, min_performance_share), 1, 100, 0.01, false},
};

double *cuhone_limit_field(CuhoneLimits *limits, const CuhoneLimitVariable *variable) {
    return (double *)((char *)limits + variable->offset);
}

// NAN if it is none. The program's locale may write a decimal point another way than the command did.
static double parse_number(const char *text) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NAN;
    char *end = NULL;
    const double number = strtod_l(text, &end, plain);
    freelocale(plain);
    return *end ? NAN : number;
}

static bool tighten(CuhoneLimits *limits, const CuhoneLimitVariable *variable, CuhoneError *error) {
    const char *text = getenv(variable->name);
    if (!text || !*text)
        return true;
    const double number = parse_number(text);
    if (!(number >= variable->least && number <= variable->most))
        return cuhone_fail(error, "%s is '%s', and not a number from %g to %g", variable->name, text,
                           variable->least, variable->most);
    double *limit = cuhone_limit_field(limits, variable);
    const double given = number * variable->unit;
    *limit = variable->is_maximum && *limit > 0 ? fmin(*limit, given) : fmax(*limit, given);
    return true;
}

static bool is_limit(double number) {
    return isfinite(number) && number >= 0;
}

bool cuhone_take_limits(CuhoneLimits *limits, const CuhoneLimits *given, CuhoneError *error) {
    *limits = (CuhoneLimits){.size = sizeof *limits};
    if (given && !TAKE_SIZED(limits, given, error))
        return false;
    if (!is_limit(limits->max_watts) || !is_limit(limits->max_celsius) ||
        !is_limit(limits->min_performance_share) || !is_limit(limits->min_work_per_second))
        return cuhone_fail(error, "a limit must be a positive number, or 0 for none");
    if (limits->min_performance_share > 1)
        return cuhone_fail(error, "min_performance_share is %g, but it is a share, from 0 to 1",
                           limits->min_performance_share);
    return true;
}

bool cuhone_tighten_limits(CuhoneLimits *limits, CuhoneError *error) {
    for (int index = 0; index < CUHONE_LIMIT_VARIABLE_COUNT; index++)
        if (!tighten(limits, &cuhone_limit_variables[index], error))
            return false;
    return true;
}
