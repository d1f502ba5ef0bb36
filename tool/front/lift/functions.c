#include "tool/front/lift/functions.h"

#include <string.h>

// Each of these is overloaded for float and double, and has a form for float alone whose name ends in f.
static const char pure_mathematics[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 "
    "erf erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb j0 "
    "j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint nextafter norm3d "
    "norm4d normcdf normcdfinv pow rcbrt remainder rhypot rint rnorm3d rnorm4d round rsqrt scalbln scalbn "
    "sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn";
static const char mathematics_with_outputs[] = "frexp modf remquo sincos sincospi";

static const char overloaded[] = "abs isfinite isinf isnan max min signbit";

static const char pure[] =
    "fdividef labs llabs llmax llmin ullmax ullmin umax umin "
    "__cosf __exp10f __expf __fdividef __log10f __log2f __logf __powf __saturatef __sinf __tanf __tanhf "
    "__frsqrt_rn "
    "__isinf __isinff __isnan __isnanf "
    "__brev __brevll __byte_perm __clz __clzll __dp2a_hi __dp2a_lo __dp4a __ffs __ffsll __funnelshift_l "
    "__funnelshift_lc __funnelshift_r __funnelshift_rc __mul24 __mul64hi __mulhi __popc __popcll __rhadd "
    "__sad __uhadd __umul24 __umul64hi __umulhi __urhadd __usad "
    "__double2hiint __double2loint __double_as_longlong __float_as_int __float_as_uint __hiloint2double "
    "__int_as_float __longlong_as_double __uint_as_float "
    "__vabs2 __vabs4 __vabsdiffs2 __vabsdiffs4 __vabsdiffu2 __vabsdiffu4 __vadd2 __vadd4 __vaddss2 __vaddss4 "
    "__vaddus2 __vaddus4 __vavgu2 __vavgu4 __vmaxs2 __vmaxs4 __vmaxu2 __vmaxu4 __vmins2 __vmins4 __vminu2 "
    "__vminu4 __vsadu2 __vsadu4 __vsub2 __vsub4 __vsubss2 __vsubss4 __vsubus2 __vsubus4";

// Each of these has a function for each rounding mode.
static const char rounding_modes[] = "_rd _rn _ru _rz";
static const char rounded[] =
    "__dadd __ddiv __dmul __drcp __dsqrt __dsub __fadd __fdiv __fma __fmaf __fmaf_ieee __fmul __frcp __fsqrt "
    "__fsub "
    "__double2float __double2int __double2ll __double2uint __double2ull __float2int __float2ll __float2uint "
    "__float2ull __int2double __int2float __ll2double __ll2float __uint2double __uint2float __ull2double "
    "__ull2float";

static const char scopes[] = "_block _system";
static const char atomics[] = "atomicAdd atomicAnd atomicCAS atomicDec atomicExch atomicInc atomicMax "
                              "atomicMin atomicOr atomicSub atomicXor";

static const char collectives[] =
    "__shfl __shfl_down __shfl_up __shfl_xor "
    "__activemask __all_sync __any_sync __ballot_sync __match_any_sync __reduce_add_sync __reduce_and_sync "
    "__reduce_max_sync __reduce_min_sync __reduce_or_sync __reduce_xor_sync __shfl_down_sync __shfl_sync "
    "__shfl_up_sync __shfl_xor_sync __syncthreads_and __syncthreads_count __syncthreads_or __syncwarp "
    "__uni_sync";

static const char textures[] = "tex1D tex1DLayered tex2D tex2DLayered tex3D texCubemap texCubemapLayered";
static const char texture_forms[] = "Grad Lod";
static const char surfaces[] =
    "surf1D surf1DLayered surf2D surf2DLayered surf3D surfCubemap surfCubemapLayered";

static const struct {
    const char *names;
    const char *suffixes; // NULL if the names are complete
    Effect effect;
    bool is_overloaded;
} families[] = {
    {pure_mathematics, NULL, EFFECT_PURE, true},
    {pure_mathematics, "f", EFFECT_PURE, false},
    {mathematics_with_outputs, NULL, EFFECT_OUTPUTS, true},
    {mathematics_with_outputs, "f", EFFECT_OUTPUTS, false},
    {"__sincosf", NULL, EFFECT_OUTPUTS, false},
    {overloaded, NULL, EFFECT_PURE, true},
    {pure, NULL, EFFECT_PURE, false},
    {rounded, rounding_modes, EFFECT_PURE, false},
    {atomics, NULL, EFFECT_ATOMIC, false},
    {atomics, scopes, EFFECT_ATOMIC, false},
    {collectives, NULL, EFFECT_WARP, false},
    {"__threadfence", NULL, EFFECT_FENCE, false},
    {"__threadfence", scopes, EFFECT_FENCE, false},
};

bool is_listed(const char *name, const char *words, const char *suffixes) {
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (!strncmp(name, words, length) &&
            (suffixes ? is_listed(name + length, suffixes, NULL) : !name[length]))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

FunctionTraits function_traits(const char *name) {
    for (int i = 0; i < COUNT_OF(families); i++)
        if (is_listed(name, families[i].names, families[i].suffixes))
            return (FunctionTraits){true, families[i].effect, families[i].is_overloaded};
    return (FunctionTraits){0};
}

Opacity function_opacity(const char *name) {
    if (is_listed(name, textures, texture_forms) || is_listed(name, textures, NULL) ||
        is_listed(name, "tex1Dfetch tex2Dgather", NULL) || is_listed(name, surfaces, "read write"))
        return OPAQUE_TEXTURE;
    if (is_listed(name, "clock clock64 __nanosleep", NULL))
        return OPAQUE_CLOCK;
    if (!strcmp(name, "__assert_fail"))
        return OPAQUE_ASSERTION;
    if (!strcmp(name, "cudaGraphSetConditional"))
        return OPAQUE_GRAPH;
    return !strcmp(name, "printf") ? OPAQUE_PRINT : OPAQUE_NONE;
}
