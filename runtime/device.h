// What cuhone knows of a GPU, and how many blocks fit on one of its multiprocessors (SMs).
#pragma once

typedef struct {
    int architecture; // 90
    const char *card; // whose speeds stand for the architecture's

    // Limits of one SM.
    int threads, blocks, registers, shared_bytes;
    int reserved_shared_bytes; // for each block

    int multiprocessors;
    double hertz;
    double dram_bytes_per_second, l2_bytes_per_second; // that a kernel can reach
    double l2_bytes;
    double double_cost; // issue slots of a double-precision operation
    double idle_watts;
} CuhoneDevice;

// The newest known architecture that is not newer than the given one, or the oldest.
const CuhoneDevice *cuhone_device_for(int architecture);

// 0 if the block cannot be launched at all.
int cuhone_resident_blocks(const CuhoneDevice *device, int threads, int registers, int shared_bytes);
