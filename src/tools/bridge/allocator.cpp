// The C++ allocator of our own programs, in which only SPIRV-Tools is C++. The libraries leave
// their host's alone.
//
// The validator makes and frees several small objects for each instruction. Here each is a step
// along a chunk, or a link in a list of free blocks of its size. Chunks are never given back or
// emptied wholesale, because SPIRV-Tools keeps some objects in statics from one call to the next.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace
{

constexpr size_t alignment = 16;
constexpr size_t header_size = sizeof(size_t); // before each block, it holds the block's kind

// Up to `largest_small`, there is a kind for each multiple of the alignment. Then sizes double.
constexpr size_t largest_small = 1024;
constexpr size_t small_kinds = largest_small / alignment;
constexpr size_t doubling_kinds = 11;
constexpr size_t largest_kept = largest_small << doubling_kinds;
constexpr size_t from_malloc = 0; // the kind of anything larger

// A huge page costs as much as 64 small ones, so a module that fits the first chunk is better off
// without one. The later chunks cost only what is touched.
constexpr size_t first_chunk = 96 << 10;
constexpr size_t huge_page = 2 << 20;
constexpr size_t later_chunk = 8 * huge_page;

struct FreeBlock {
    FreeBlock *next;
};

struct Heap {
    char *next, *end;
    FreeBlock *free_blocks[1 + small_kinds + doubling_kinds];
};

// Only glibc lets a plug-in use the quickest kind of thread-local variable.
#ifdef __GLIBC__
__attribute__((tls_model("initial-exec")))
#endif
thread_local Heap thread_heap;

size_t &kind_of(void *block)
{
    return static_cast<size_t *>(block)[-1];
}

// Rounds `size`, which includes the header, up to that of its kind.
size_t kind_for(size_t &size)
{
    if (size <= largest_small) {
        size = (size + alignment - 1) / alignment * alignment;
        return size / alignment;
    }
    size_t kind = small_kinds, rounded = largest_small;
    for (; rounded < size; rounded *= 2)
        kind++;
    size = rounded;
    return kind;
}

bool start_chunk(Heap &heap, size_t needed)
{
    bool is_small = !heap.end && needed + alignment <= first_chunk;
    size_t size = is_small ? first_chunk : later_chunk;
    char *chunk = static_cast<char *>(aligned_alloc(is_small ? alignment : huge_page, size));
    if (!chunk)
        return false;
    if (!is_small)
        madvise(chunk, size, MADV_HUGEPAGE);
    heap.next = chunk + alignment;
    heap.end = chunk + size;
    return true;
}

void *allocate_large(size_t size)
{
    char *start = size < PTRDIFF_MAX ? static_cast<char *>(std::malloc(size + alignment)) : nullptr;
    if (!start)
        return nullptr;
    kind_of(start + alignment) = from_malloc;
    return start + alignment;
}

inline void *allocate(size_t size)
{
    if (size > largest_kept - header_size)
        return allocate_large(size);
    size += header_size;
    size_t kind = kind_for(size);
    Heap &heap = thread_heap;
    if (FreeBlock *block = heap.free_blocks[kind]) {
        heap.free_blocks[kind] = block->next;
        return block;
    }
    if (size > static_cast<size_t>(heap.end - heap.next) && !start_chunk(heap, size))
        return nullptr;
    void *block = heap.next;
    heap.next += size;
    kind_of(block) = kind;
    return block;
}

inline void *allocate_or_throw(size_t size)
{
    void *block = allocate(size);
    return block ? block : throw std::bad_alloc();
}

inline void release(void *block)
{
    if (!block)
        return;
    size_t kind = kind_of(block);
    if (kind == from_malloc)
        return std::free(static_cast<char *>(block) - alignment);
    FreeBlock *&first = thread_heap.free_blocks[kind];
    first = new (block) FreeBlock{first};
}

} // namespace

// clang-format off
#pragma GCC visibility push(default)
void *operator new(size_t size) { return allocate_or_throw(size); }
void *operator new[](size_t size) { return allocate_or_throw(size); }
void *operator new(size_t size, const std::nothrow_t &) noexcept { return allocate(size); }
void *operator new[](size_t size, const std::nothrow_t &) noexcept { return allocate(size); }
void operator delete(void *block) noexcept { release(block); }
void operator delete[](void *block) noexcept { release(block); }
void operator delete(void *block, size_t) noexcept { release(block); }
void operator delete[](void *block, size_t) noexcept { release(block); }
#pragma GCC visibility pop
