// Counts what a twin does in a launch of a given size, by walking it once.
#pragma once
#include "passes/plan/operations.h"
#include "passes/plan/size.h"
#include "runtime/device.h"

typedef struct {
    double blocks;
    double code_size; // in instructions, without the edge
    int registers;    // an estimate
    int shared_bytes;

    // Of the average warp.
    Instructions instructions;
    double lookup_cycles, bank_cycles; // of L1, for global and for shared memory

    // Of the warp that takes longest, if it had the SM to itself.
    double path_instructions;
    double chain_cycles;   // of arithmetic that waits for its own last result
    double stall_cycles;   // in which it waits for memory
    double exposed_cycles; // those of them that no pipeline overlaps with its own work
    double barriers;

    // Of the whole launch.
    double l2_bytes, l2_lines;         // that loads bring to the SMs
    double stored_bytes, stored_lines; // that go to L2, in whole sectors
    double dram_bytes, dram_written_bytes;
    double dram_gaps;      // what DRAM could have moved while it went from one short run of bytes to the next
    double solo_cycles;    // of loops that only the first thread runs
    double serial_atomics; // that fall on one address

    // Of the first loop over chunks, for one chunk.
    double chunk_instructions;
    int chunk_registers;
} Work;

// An original's pointers may alias, so its loads wait for its stores.
Work count_work(const Twin *twin, const CuhoneDevice *device, Size size, bool is_original);
