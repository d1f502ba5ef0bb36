#include "fiber.h"
#include <new>
#include <sanitizer/common_interface_defs.h>
#include <sys/mman.h>

namespace emulator {
namespace {

// An unrolled kernel has a large frame without optimisation. Pages that are never touched cost nothing.
constexpr size_t STACK_SIZE = size_t(1) << 20;

Fiber *running = nullptr;

char *allocate_stack() {
    void *const stack = mmap(nullptr, STACK_SIZE, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        throw std::bad_alloc();
    return static_cast<char *>(stack);
}

} // namespace

#ifdef __x86_64__

__attribute__((naked, noinline)) void Fiber::switch_context(Context * /*from*/, const Context * /*to*/) {
    asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret");
}

// The first switch pops six zeros and returns into `start`, with the stack aligned as after a call.
Fiber::Fiber(void (*entry)()) : entry(entry), stack(allocate_stack()) {
    constexpr int saved_registers = 6;
    void **const return_address = reinterpret_cast<void **>(stack + STACK_SIZE) - 2;
    *return_address = reinterpret_cast<void *>(start);
    context = static_cast<void *>(return_address - saved_registers);
}

#else

void Fiber::switch_context(Context *from, const Context *to) {
    swapcontext(from, to);
}

Fiber::Fiber(void (*entry)()) : entry(entry), stack(allocate_stack()) {
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = STACK_SIZE;
    makecontext(&context, start, 0);
}

#endif

void Fiber::start() {
    __sanitizer_finish_switch_fiber(nullptr, &running->caller_stack, &running->caller_stack_size);
    running->entry();
}

void Fiber::resume() {
    running = this;
    void *fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, stack, STACK_SIZE);
    switch_context(&caller, &context);
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void Fiber::suspend() {
    Fiber *const self = running;
    void *fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, self->caller_stack, self->caller_stack_size);
    switch_context(&self->context, &self->caller);
    __sanitizer_finish_switch_fiber(fake_stack, &self->caller_stack, &self->caller_stack_size);
}

} // namespace emulator
