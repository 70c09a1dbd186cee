#include "base/parallel.h"

#include "base/processors.h"

#include <math.h>
#include <pthread.h>

struct rc_loop {
    const rc_options *options;
    const char *stage;
    size_t items, workers;
    rc_work work;
    void *context;
    atomic_size_t next_item, next_worker;
    atomic_bool cancelled;
    double reported; /* by the calling thread */
};

size_t rc_workers(const rc_options *options, size_t items, double operations) {
    const double worth_a_thread = 2e6; /* about twice what starting one costs */
    size_t useful = rc_min(items, (size_t)fmin(operations / worth_a_thread, RC_MOST_THREADS));
    if (useful < 2)
        return 1;
    return rc_min(useful, options->threads ? options->threads : rc_processors());
}

bool rc_task_continues(const rc_task *task, double fraction) {
    rc_loop *loop = task->loop;
    if (task->worker == 0 && !atomic_load(&loop->cancelled)) {
        double done = ((double)task->item + fraction * loop->workers) / loop->items;
        loop->reported = fmin(fmax(loop->reported, done), 1);
        if (rc_report(loop->options, loop->stage, loop->reported) != RC_SUCCESS)
            atomic_store(&loop->cancelled, true);
    }
    return !atomic_load(&loop->cancelled);
}

static void take_items(rc_loop *loop, size_t worker) {
    rc_task task = {.worker = worker, .loop = loop};
    while ((task.item = atomic_fetch_add(&loop->next_item, 1)) < loop->items &&
           rc_task_continues(&task, 0))
        loop->work(loop->context, &task);
}

static void *start_worker(void *data) {
    rc_loop *loop = data;
    take_items(loop, atomic_fetch_add(&loop->next_worker, 1));
    return NULL;
}

rc_status rc_parallel(const rc_options *options, const char *stage, size_t workers, size_t items,
                      rc_work work, void *context) {
    rc_loop loop = {options, stage, items, workers, work, context, 0, 1, false, 0};
    pthread_t threads[RC_MOST_THREADS];
    size_t started = 0;
    while (started + 1 < rc_min(workers, items) &&
           pthread_create(&threads[started], NULL, start_worker, &loop) == 0)
        rc_send_elsewhere(threads[started++]);
    take_items(&loop, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return atomic_load(&loop.cancelled) ? RC_ERROR_CANCELLED : RC_SUCCESS;
}
