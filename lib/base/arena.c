#include "base/arena.h"

#include "base/sizes.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

enum {
    ALIGNMENT = 64,
    SMALL_BLOCK = 128 << 10,
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 6 << 20
};

struct rc_arena_block {
    struct rc_arena_block *older;
};

static char *align(char *address, size_t boundary) {
    return address + (-(uintptr_t)address & (boundary - 1));
}

/* Faulting a large block in by small pages costs more than a pass of arithmetic over it, and twice
 * that if a page is read before it is written, as a sum's is. Blocks of several huge pages are left
 * to the workers that fill them. This is only advice, so a kernel may refuse it. */
static void prepare_pages(char *data, size_t bytes) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
    if (bytes < SMALL_BLOCK)
        return;
    char *first = align(data, (size_t)sysconf(_SC_PAGESIZE));
    bytes -= (size_t)(first - data);
    if (bytes >= 2 * HUGE_PAGE)
        madvise(first, bytes, MADV_HUGEPAGE);
    if (bytes <= LARGE_BLOCK)
        madvise(first, bytes, MADV_POPULATE_WRITE);
#else
    (void)data, (void)bytes;
#endif
}

void *rc_arena_take(rc_arena *arena, size_t rows, size_t columns, size_t element_size) {
    size_t bytes = 0;
    struct rc_arena_block *block = NULL;
    if (!__builtin_mul_overflow(rows, columns, &bytes) &&
        !__builtin_mul_overflow(bytes, element_size, &bytes) && bytes < PTRDIFF_MAX / 2)
        block = calloc(1, sizeof *block + ALIGNMENT + bytes);
    if (!block) {
        rc_set_message("out of memory for %zu x %zu values", rows, columns);
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    char *data = align((char *)(block + 1), ALIGNMENT);
    prepare_pages(data, bytes);
    return data;
}

void rc_arena_rewind(rc_arena *arena, rc_arena mark) {
    struct rc_arena_block *block = arena->newest;
    *arena = mark;
    while (block != mark.newest) {
        struct rc_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void rc_arena_free(rc_arena *arena) {
    rc_arena_rewind(arena, (rc_arena){0});
}

void *rc_arena_grow(rc_arena *arena, void *list, size_t *room, size_t wanted, size_t element_size) {
    if (list && wanted <= *room)
        return list;
    size_t larger = rc_max(wanted, 2 * *room);
    void *moved = rc_arena_take(arena, larger, 1, element_size);
    if (!moved)
        return NULL;
    if (list)
        memcpy(moved, list, *room * element_size);
    *room = larger;
    return moved;
}
