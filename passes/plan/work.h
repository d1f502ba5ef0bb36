// Counts what a twin does in a launch of a given size, by walking it once.
#pragma once
#include "passes/plan/size.h"
#include "runtime/device.h"

// Latencies, in cycles.
enum { DRAM_LATENCY = 900, L2_LATENCY = 400, L1_LATENCY = 35 };

typedef struct {
    double blocks;
    double code_size; // in instructions, without the edge
    int registers;    // an estimate

    // Of one warp.
    double instructions;
    double memory_cycles;  // of the SM's load and store unit
    double stall_cycles;   // that it would wait if it were alone
    double exposed_cycles; // those of them that no pipeline overlaps with its own work

    // Of the whole launch.
    double l2_bytes, dram_bytes;
    double dram_gaps;      // what DRAM could have moved while it went from one short run of bytes to the next
    double serial_atomics; // that fall on one address

    // Of the first loop over chunks, for one chunk.
    double chunk_instructions;
    int chunk_registers;
} Work;

// An original's pointers may alias, so its loads wait for its stores.
Work count_work(const Twin *twin, const CuhoneDevice *device, Size size, bool is_original);
