// Replaces C++'s allocator, for the whole program, with short free lists in front of malloc.
//
// Soar makes some 500 small allocations in a decision, and glibc's checks on them are a seventh of
// a turn's instructions. Every block is still malloc's own, so it does no harm if other code frees one.
// mimalloc is a little faster still, but aborts where Soar needs `std::bad_alloc` to be thrown.

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

// glibc's usable sizes are 24, 40, 56 and so on, and there is a list for each up to the largest.
constexpr std::size_t step = 16;
constexpr std::size_t smallest = 24;
constexpr std::size_t largest = 248;
constexpr std::size_t most_kept = 4096;

struct Block {
    Block* next;
    std::size_t count;  // of this block and those after it
};

// List n has blocks of at least `smallest` bytes and n steps.
thread_local Block* lists[(largest - smallest) / step + 1] __attribute__((tls_model("initial-exec")));

[[gnu::noinline]] void* fresh(std::size_t size) {
    if (void* block = std::malloc(size)) return block;
    throw std::bad_alloc();
}

void* take(std::size_t index) {
    Block* block = lists[index];
    if (!block) return fresh(smallest + index * step);
    lists[index] = block->next;
    return block;
}

}  // namespace

void* operator new(std::size_t size) {
    // For the few tiny sizes this wraps around, so one test sets both them and the large ones aside.
    std::size_t index = (size - (smallest - step + 1)) / step;
    if (index > (largest - smallest) / step) return size > largest ? fresh(size) : take(0);
    return take(index);
}

void operator delete(void* pointer) noexcept {
    std::size_t size = malloc_usable_size(pointer);
    if (size < smallest || size > largest) return std::free(pointer);
    Block*& list = lists[(size - smallest) / step];
    std::size_t count = list ? list->count : 0;
    if (count == most_kept) return std::free(pointer);
    list = new (pointer) Block{list, count + 1};
}

void operator delete(void* pointer, std::size_t) noexcept { operator delete(pointer); }
