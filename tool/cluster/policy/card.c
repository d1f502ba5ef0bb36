#include "tool/cluster/policy/card.h"

#include "passes/support/arena.h"
#include "runtime/device.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MIB_A_GIB = 1024, LARGEST_NUMBER = 1000 };

typedef struct {
    const char *name;
    int architecture, multiprocessors, memory_mib, idle_celsius;
} Model;

// A model that comes in several sizes stands here with its smallest. The idle temperatures are those of the
// published placement experiment.
static const Model models[] = {
    {"gtx280", 13, 30, 1024, 56},    {"gtx670", 30, 7, 2048, 41},   {"gtx680", 30, 8, 2048, 40},
    {"k80", 37, 13, 12288, 0},       {"gtx970", 52, 13, 4096, 36},  {"p100", 60, 56, 12288, 0},
    {"p40", 61, 30, 24576, 0},       {"gtx1080", 61, 20, 8192, 0},  {"gtx1080ti", 61, 28, 11264, 0},
    {"v100", 70, 80, 16384, 0},      {"t4", 75, 40, 15360, 0},      {"rtx2080ti", 75, 68, 11264, 0},
    {"a30", 80, 56, 24576, 0},       {"a100", 80, 108, 40960, 0},   {"a10", 86, 72, 23028, 0},
    {"a40", 86, 84, 46068, 0},       {"a5000", 86, 64, 24564, 0},   {"a6000", 86, 84, 49140, 0},
    {"rtx3090", 86, 82, 24576, 0},   {"l4", 89, 58, 23034, 0},      {"l40", 89, 142, 46068, 0},
    {"rtx4090", 89, 128, 24564, 0},  {"h100", 90, 114, 81559, 0},   {"gh200", 90, 132, 97871, 0},
    {"h200", 90, 132, 143771, 0},    {"b200", 100, 148, 183359, 0}, {"gb200", 100, 148, 183359, 0},
    {"rtx5090", 120, 170, 32607, 0},
};

static const struct {
    const char *name;
    int architecture;
} features[] = {
    {"double", 13},       {"float-atomics", 20}, {"half", 53}, {"double-atomics", 60},
    {"tensor-cores", 70}, {"bfloat16", 80},      {"fp8", 89},  {"block-clusters", 90},
};

// Whether `text` starts with the model, in any case and with any separators. "a100" does not start with
// "a10".
static bool starts_with_model(const char *text, const char *model) {
    for (; *model; text++) {
        if (tolower((unsigned char)*text) == *model)
            model++;
        else if (!*text || !strchr(" _-", *text))
            return false;
    }
    return !isdigit((unsigned char)*text);
}

// Nodes have features such as "cuda10" and "ext4" too, so a model starts a word or follows a brand.
static bool mentions_model(const char *name, const char *model) {
    static const char *const brands[] = {"nvidia", "tesla", "geforce", "rtx", "dgx", "hgx", "gpu"};
    for (const char *at = name; *at; at++) {
        if ((at == name || !isalpha((unsigned char)at[-1])) && starts_with_model(at, model))
            return true;
        for (int i = 0; i < COUNT_OF(brands); i++)
            if (!strncasecmp(at, brands[i], strlen(brands[i])) &&
                starts_with_model(at + strlen(brands[i]), model))
                return true;
    }
    return false;
}

// The 80 of "a100-80gb", or the 5 of the slice "a100_1g.5gb".
static int stated_gigabytes(const char *name) {
    for (const char *at = name; *at; at++) {
        if (!isdigit((unsigned char)*at))
            continue;
        char *end = NULL;
        const long number = strtol(at, &end, 10);
        if (number < LARGEST_NUMBER && !strncasecmp(end, "gb", 2))
            return (int)number;
        at = end - 1;
    }
    return 0;
}

int architecture_named(const char *name) {
    if (strncmp(name, "sm_", 3) != 0)
        return 0;
    const long number = strtol(name + 3, NULL, 10);
    return number > 0 && number < LARGEST_NUMBER ? (int)number : 0;
}

// The compiler's table of devices starts at sm_75, and a cluster may be older.
static CardLimits limits_of(int architecture) {
    static const struct {
        int before;
        CardLimits limits;
    } older[] = {
        {20, {124, 16 << 10, 16 << 10, 64 << 10}}, {30, {63, 32 << 10, 48 << 10, 64 << 10}},
        {32, {63, 64 << 10, 48 << 10, 64 << 10}},  {70, {255, 64 << 10, 48 << 10, 64 << 10}},
        {75, {255, 64 << 10, 96 << 10, 64 << 10}},
    };
    for (int i = 0; i < COUNT_OF(older); i++)
        if (architecture < older[i].before)
            return older[i].limits;
    const CuhoneDevice *device = cuhone_device_for(architecture);
    return (CardLimits){255, device->registers, device->shared_bytes - device->reserved_shared_bytes,
                        64 << 10};
}

// The longest that matches: a "gtx1080ti" is no "gtx1080".
static Model model_in(const char *name) {
    Model model = {.name = "", .architecture = architecture_named(name)};
    for (const Model *known = models; known != models + COUNT_OF(models); known++)
        if (strlen(known->name) > strlen(model.name) && mentions_model(name, known->name))
            model = *known;
    if (stated_gigabytes(name))
        model.memory_mib = stated_gigabytes(name) * MIB_A_GIB;
    return model;
}

Card card_described(const char *name, int architecture, int memory_mib) {
    const Model model = model_in(name);
    Card card = {
        .name = name,
        .architecture = architecture ? architecture : model.architecture,
        .multiprocessors = model.multiprocessors,
        .memory_mib = memory_mib ? memory_mib : model.memory_mib,
        .idle_celsius = model.idle_celsius,
    };
    if (card.architecture)
        card.limits = limits_of(card.architecture);
    return card;
}

Card card_named(const char *name) {
    return card_described(name, 0, 0);
}

int architecture_with(const char *feature) {
    for (int i = 0; i < COUNT_OF(features); i++)
        if (!strcmp(feature, features[i].name))
            return features[i].architecture;
    return 0;
}

int card_generation(const Card *card) {
    return card->architecture * LARGEST_NUMBER + card->multiprocessors;
}
