#include "base/components.h"

#include "base/sizes.h"

struct rc_visit {
    size_t height; /* on the stack, from 1; 0 before it is met, and SIZE_MAX once it is placed */
    size_t lowest; /* the least height that it leads back to */
    size_t cursor, parent;
};

rc_status rc_components_start(rc_arena *arena, size_t nodes, rc_next_link next_link,
                              const void *graph, rc_components *components) {
    *components = (rc_components){.next_link = next_link, .graph = graph};
    RC_TAKE(arena, components->order, nodes, 1);
    RC_TAKE(arena, components->sizes, nodes, 1);
    RC_TAKE(arena, components->visits, nodes, 1);
    RC_TAKE(arena, components->stack, nodes, 1);
    return RC_SUCCESS;
}

static void place(rc_components *c, const size_t *nodes, size_t count) {
    c->sizes[c->placed] = count;
    for (size_t i = 0; i < count; i++) {
        c->order[c->placed++] = nodes[i];
        c->visits[nodes[i]].height = SIZE_MAX;
    }
}

void rc_components_from(rc_components *components, size_t root) {
    struct rc_visit *visits = components->visits;
    size_t height = 0, parent = SIZE_MAX;
    for (size_t node = root; node != SIZE_MAX && visits[node].height != SIZE_MAX;) {
        struct rc_visit *here = &visits[node];
        if (!here->height) {
            components->stack[height++] = node;
            *here = (struct rc_visit){height, height, 0, parent};
        }
        size_t other = components->next_link(components->graph, node, &here->cursor);
        if (other == SIZE_MAX) {
            node = here->parent;
            if (here->lowest < here->height) {
                visits[node].lowest = rc_min(visits[node].lowest, here->lowest);
            } else {
                place(components, components->stack + here->lowest - 1, height + 1 - here->lowest);
                height = here->lowest - 1;
            }
        } else if (visits[other].height) {
            here->lowest = rc_min(here->lowest, visits[other].height);
        } else {
            parent = node;
            node = other;
        }
    }
}
