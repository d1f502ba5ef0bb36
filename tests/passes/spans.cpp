// Checks the guards' interval arithmetic against the values that it stands for.
#include "cuda_runtime.h"

#include "tool/emit/guard.cuh"

#include <random>

using cuhone::Span;
using Wide = __int128;

static int failures;

#define CHECK(condition)                                                                                     \
    ((condition) ? (void)0 : (void)(failures++, fprintf(stderr, "line %d: %s\n", __LINE__, #condition)))

// A span, and one of its values.
struct Witnessed {
    Span span;
    Wide value;
};

static std::mt19937_64 generator;

// Mostly small, and otherwise next to a power of two.
static long long random_end() {
    const long long nudge = (long long)(generator() % 19) - 9;
    const long long power = generator() % 2 ? 0 : 1ll << generator() % 62;
    return (generator() % 2 ? power : -power) + nudge;
}

static Witnessed random_leaf() {
    const long long a = random_end(), b = generator() % 3 ? random_end() : a;
    const long long least = cuhone::smaller(a, b), most = cuhone::larger(a, b);
    const Wide values[] = {least, most, least + (Wide)generator() % ((Wide)most - least + 1)};
    return {Span(least, most), values[generator() % 3]};
}

static bool contains(Span span, Wide value) {
    return span.least <= value && value <= span.most;
}

// Checks the result of every operation on the way. One that gives up starts the expression anew.
static Witnessed random_expression(int depth) {
    if (!depth)
        return random_leaf();
    const auto [a, x] = random_expression(depth - 1);
    const auto [b, y] = random_expression(int(generator() % depth));
    Witnessed result = {-a, -x};
    switch (generator() % 12) {
    case 0: result = {a + b, x + y}; break;
    case 1: result = {a - b, x - y}; break;
    case 2: result = {a * b, x * y}; break;
    case 3: result = {a / b, y ? x / y : (Wide)1 << 64}; break;
    case 4: result = {a % b, y ? x % y : (Wide)1 << 64}; break;
    case 5: result = {a >> b, y >= 0 && y < 64 ? x >> y : (Wide)1 << 64}; break;
    case 6: result = {least(a, b), x < y ? x : y}; break;
    case 7: result = {most(a, b), x < y ? y : x}; break;
    case 8: result = {hull(a, b), generator() % 2 ? x : y}; break;
    case 9: result = {x >= y ? from(a, b) : a, x}; break;
    case 10: result = {x < y ? below(a, b) : a, x}; break;
    }
    const auto [span, value] = result;
    CHECK(!span.is_known() || contains(span, value));
    CHECK(!fits(span, 4) || value == (int32_t)value);
    CHECK(!fits(span, 8) || value == (int64_t)value);
    CHECK(!at_least(span, 0) || value >= 0);
    CHECK(!equals(span, 1) || value == 1);
    CHECK(!divides(4, span) || value % 4 == 0);
    return span.is_known() ? result : random_leaf();
}

// Giving up would always be right, so small spans must also be as narrow as their values allow.
template <class Operation> static void check_is_tight(Operation operation, int least_right) {
    for (int a = -4; a <= 4; a++)
        for (int a_end = a; a_end <= 4; a_end++)
            for (int b = least_right; b <= 4; b++)
                for (int b_end = b; b_end <= 4; b_end++) {
                    long long least = INT32_MAX, most = INT32_MIN;
                    for (int x = a; x <= a_end; x++)
                        for (int y = b; y <= b_end; y++) {
                            least = cuhone::smaller(least, operation(x, y));
                            most = cuhone::larger(most, operation(x, y));
                        }
                    const Span span = operation(Span(a, a_end), Span(b, b_end));
                    CHECK(span.is_known() && span.least == least && span.most == most);
                }
}

static void check_limits() {
    CHECK(fits(Span(INT32_MAX), 4) && fits(Span(INT32_MIN), 4));
    CHECK(!fits(Span(INT32_MAX) + 1, 4) && !fits(Span(INT32_MIN) - 1, 4) && !fits(Span(INT32_MIN) / -1, 4));
    CHECK(!fits(Span(UINT32_MAX), 4) && fits(Span(UINT32_MAX), 8));
    CHECK(!fits(Span(INT32_MAX) - 5 + 3, 4)); // passes may add the terms in another order
    CHECK(!Span(INT64_MAX).is_known() && !Span(INT64_MIN).is_known() && !Span(UINT64_MAX).is_known());
    CHECK(!(Span(1ll << 32) * (1ll << 32)).is_known());
    CHECK(!(Span(8) / Span(-1, 1)).is_known() && !(Span(8) % 0).is_known() && !(Span(8) >> 64).is_known());
    CHECK(divides(Span(4), Span(12)) && !divides(Span(4), Span(12, 16)) && !divides(Span(0), Span(0)));
}

static void check_unknown() {
    const Span unknown = Span::unknown();
    for (const Span span : {unknown, unknown + 1, unknown - unknown, unknown * 2, unknown / 2, unknown % 2,
                            unknown >> 1, hull(unknown, 1), Span(0, unknown), from(unknown, 0)}) {
        CHECK(!span.is_empty() && !fits(span, 8) && !at_least(span, 0) && !divides(1, span));
        CHECK(!are_disjoint(span, 5) && !is_grid(span, 1, 1));
    }
    CHECK(equals(below(Span(3), unknown), 3) && equals(from(Span(3), unknown), 3));
}

// Code that no point reaches needs nothing, and touches nothing.
static void check_empty() {
    const Span empty(0, -1);
    for (const Span span : {empty, empty + 1, empty * -3, empty / 2, empty % 2, empty * Span::unknown(),
                            Span(0, empty), below(Span(0, 9), 0), from(Span(0, 9), 10)})
        CHECK(span.is_empty() && fits(span, 4) && at_least(span, 1) && are_disjoint(span, Span::unknown()));
    CHECK(equals(hull(empty, 7), 7) && equals(hull(7, empty), 7));
}

static void check_launches() {
    using cuhone::is_launch;
    CHECK(are_disjoint(Span(0, 3), Span(4, 7)) && !are_disjoint(Span(0, 4), Span(4, 7)));
    CHECK(is_launch(dim3(INT32_MAX, 65535, 65535), dim3(16, 1, 64)));
    CHECK(!is_launch(dim3(1u << 31), 1) && !is_launch(dim3(1, 65536), 1) && !is_launch(dim3(1, 1, 0), 1));
    CHECK(!is_launch(1, 1025) && !is_launch(1, dim3(1, 1, 65)) && !is_launch(1, dim3(65536, 65537)));
}

int main() {
    for (int i = 0; i < 100000 && !failures; i++)
        random_expression(4);
    check_is_tight([](auto x, auto y) { return x + y; }, -4);
    check_is_tight([](auto x, auto y) { return x - y; }, -4);
    check_is_tight([](auto x, auto y) { return x * y; }, -4);
    check_is_tight([](auto x, auto y) { return x / y; }, 1);
    check_is_tight([](auto x, auto y) { return x >> y; }, 0);
    check_limits();
    check_unknown();
    check_empty();
    check_launches();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
