// Replaces C++'s allocator, for the whole program, with short free lists in front of malloc.
//
// Soar makes some 500 small allocations in a decision, and glibc's checks on them are a seventh of
// a turn's instructions. Every block is still malloc's own, so it does no harm if other code frees one.
// mimalloc is a little faster still, but aborts where Soar needs `std::bad_alloc` to be thrown.

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t step = 8;
constexpr std::size_t largest = 256;
constexpr std::size_t most_kept = 4096;

struct Block {
    Block* next;
    std::size_t count;  // of this block and those after it
};

// List n has blocks of at least n steps.
thread_local Block* lists[largest / step + 1] __attribute__((tls_model("initial-exec")));

// glibc's usable sizes are 24, 40, 56 and so on, so asking for one finds the list that it returns to.
constexpr std::size_t rounded(std::size_t size) { return size <= 24 ? 24 : ((size + 7) & ~15) + 8; }

[[gnu::noinline]] void* fresh(std::size_t size) {
    if (void* block = std::malloc(size)) return block;
    throw std::bad_alloc();
}

}  // namespace

void* operator new(std::size_t size) {
    if (size > largest - step) return fresh(size);
    Block*& list = lists[rounded(size) / step];
    Block* block = list;
    if (!block) return fresh(rounded(size));
    list = block->next;
    return block;
}

void operator delete(void* pointer) noexcept {
    std::size_t size = malloc_usable_size(pointer);
    if (size < sizeof(Block) || size > largest) return std::free(pointer);
    Block*& list = lists[size / step];
    std::size_t count = list ? list->count : 0;
    if (count == most_kept) return std::free(pointer);
    list = new (pointer) Block{list, count + 1};
}

void operator delete(void* pointer, std::size_t) noexcept { operator delete(pointer); }
