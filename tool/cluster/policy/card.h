// What a model of GPU offers, from the name that Slurm or the driver gives it.
#pragma once

typedef struct {
    int thread_registers, multiprocessor_registers;
    int block_shared_bytes, constant_bytes;
} CardLimits;

// What is unknown is 0.
typedef struct {
    const char *name;
    int architecture; // 90
    int multiprocessors;
    int memory_mib;
    double idle_celsius;
    CardLimits limits;
} Card;

// Reads "gtx280", "nvidia_a100-sxm4-80gb", "NVIDIA H200" or "sm_86". The card keeps `name`.
Card card_named(const char *name);

// The same, where the architecture or the memory is known better than from the name, and then not 0.
Card card_described(const char *name, int architecture, int memory_mib);

// 90 for "sm_90" or "sm_90a", else 0.
int architecture_named(const char *name);

// The architecture that brought a feature such as "float-atomics", or 0 if it is no feature of GPUs.
int architecture_with(const char *feature);

// Higher for a newer card, and within one architecture for a larger one.
int card_generation(const Card *card);
