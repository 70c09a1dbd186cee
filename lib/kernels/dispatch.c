#include "kernels/dispatch.h"

#include <pthread.h>
#include <rescap/status.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"portable", "avx2", "avx512"};
static pthread_once_t once = PTHREAD_ONCE_INIT;
static rc_isa best = RC_ISA_PORTABLE;

static void choose(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        best = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl")
                   ? RC_ISA_AVX512
                   : RC_ISA_AVX2;
#endif
    const char *wanted = getenv("RESCAP_ISA");
    for (rc_isa isa = RC_ISA_PORTABLE; wanted && isa < RC_ISA_AVX512; isa++)
        if (isa < best && strcmp(wanted, names[isa]) == 0)
            best = isa;
}

rc_isa rc_best_isa(void) {
    pthread_once(&once, choose);
    return best;
}

int rc_has_fixed_point(void) {
#ifdef __x86_64__
    if (rc_best_isa() == RC_ISA_AVX512)
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
#endif
    return rc_best_isa() == RC_ISA_AVX2;
}

const char *rc_library_instruction_set(void) {
    return names[rc_best_isa()];
}
