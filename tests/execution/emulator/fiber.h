// A stack of its own for a function that can be suspended, with switches that AddressSanitizer knows of.
#pragma once
#include <cstddef>
#include <ucontext.h>

namespace emulator {

class Fiber {
  public:
    // `entry` starts at the first `resume`, and must never return.
    explicit Fiber(void (*entry)());
    Fiber(const Fiber &) = delete;

    // Runs the fiber until it calls `suspend`. Fibers do not nest.
    void resume();
    static void suspend();

  private:
#ifdef __x86_64__
    using Context = void *; // the stack pointer: `swapcontext` makes a system call, and is far slower
#else
    using Context = ucontext_t;
#endif
    static void start();
    static void switch_context(Context *from, const Context *to);

    void (*const entry)();
    char *const stack;
    Context context{}, caller{};
    const void *caller_stack = nullptr;
    size_t caller_stack_size = 0;
};

} // namespace emulator
