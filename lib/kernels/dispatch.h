/* Choosing among the builds of a kernel. Each kernel source is compiled once for each instruction
 * set and defines a table of functions:
 *
 *     RC_DECLARE_KERNELS(rc_some_kernels, rc_some);                    // in its header
 *     const rc_some_kernels RC_THIS_BUILD(rc_some) = {first, second};  // in its source
 *     RC_KERNELS(rc_some)->first(...);                                 // in a caller
 */
#ifndef RC_KERNELS_DISPATCH_H
#define RC_KERNELS_DISPATCH_H

typedef enum rc_isa {
    RC_ISA_PORTABLE,
    RC_ISA_AVX2,
    RC_ISA_AVX512
} rc_isa;

/* The best set that the processor has and RESCAP_ISA allows. It never changes in a process. */
rc_isa rc_best_isa(void);

/* Whether that set has the kernels in fixed point. The first processors with AVX-512 do not. */
int rc_has_fixed_point(void);

/* How short runs of products are summed, before they are added to sums in double precision. Each
 * takes about half the time of the one before. */
typedef enum rc_number_format {
    RC_IN_DOUBLE,
    RC_IN_SINGLE,     /* errs by about 1e-7 of the norms of the two factors */
    RC_IN_FIXED_POINT /* by 1e-4 of that over the root of their length; single where there is none
                       */
} rc_number_format;

/* For a kernel with the tables name_double, name_single and name_fixed. */
#define RC_KERNELS_IN(format, name)                                                                \
    ((format) == RC_IN_DOUBLE   ? RC_KERNELS(name##_double)                                        \
     : (format) == RC_IN_SINGLE ? RC_KERNELS(name##_single)                                        \
                                : RC_FIXED_KERNELS(name))

#define RC_DECLARE_KERNELS(type, name) extern const type name##_portable, name##_avx2, name##_avx512

#ifdef __x86_64__
#define RC_KERNELS(name)                                                                           \
    ((const __typeof__(name##_avx2) *[]){&name##_portable, &name##_avx2,                           \
                                         &name##_avx512}[rc_best_isa()])
#define RC_FIXED_KERNELS(name)                                                                     \
    (!rc_has_fixed_point()          ? RC_KERNELS(name##_single)                                    \
     : rc_best_isa() == RC_ISA_AVX2 ? &name##_fixed_avx2                                           \
                                    : &name##_fixed_avx512)
#else
#define RC_KERNELS(name) (&name##_portable)
#define RC_FIXED_KERNELS(name) RC_KERNELS(name##_single)
#endif

#endif
