/* NumPy's .npy format, versions 1.0 to 3.0: a magic string, a version, the length of a header, the
 * header as a Python dictionary of descr, fortran_order and shape, and then the elements. */
#include "read/npy.h"

#include "read/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

typedef struct element_type {
    char kind;
    size_t size;
    bool swapped;
    bool is_complex; /* two of these make an element */
} element_type;

static const char *header_value(const char *name, const char *header, const char *key) {
    const char *at = strstr(header, key);
    if (!at || !(at = strchr(at, ':')))
        fail(BAD_DATA, "%s: the .npy header lacks '%s'", name, key);
    return at + 1 + strspn(at + 1, " ");
}

static span digits_at(const char *at) {
    return (span){at, at + strspn(at, "0123456789")};
}

static element_type parse_type(const char *name, const char *descr) {
    element_type type = {0};
    if (strlen(descr) > 3 && strchr("'\"", descr[0]) && strchr("<>|=", descr[1]) &&
        parse_count(digits_at(descr + 3), &type.size)) {
        type.kind = descr[2];
        type.swapped = descr[1] == (big_endian ? '<' : '>');
    }
    type.is_complex = type.kind == 'c' && type.size % 2 == 0;
    if (type.is_complex) {
        type.kind = 'f';
        type.size /= 2;
    }
    bool whole = type.kind == 'b' || type.kind == 'i' || type.kind == 'u';
    bool usual = type.size == 2 || type.size == 4 || type.size == 8;
    if (whole ? usual || type.size == 1
              : type.kind == 'f' && (usual || type.size == sizeof(long double)))
        return type;
    if (strstr(descr, "|O") == descr + 1)
        fail(BAD_DATA,
             "%s holds pickled Python objects ('|O'): save arrays of numbers, one for each trial",
             name);
    fail(BAD_DATA, "%s holds %s, not an array of numbers", name,
         *descr == '[' ? "records" : format("the type %.*s", (int)strcspn(descr, ",}"), descr));
}

static tensor parse_shape(const char *name, const char *at) {
    tensor shape = {.axes = 2, .sizes = {1, 1}};
    bool opened = *at == '(';
    for (size_t axis = 0; opened; axis++) {
        at += strspn(at, "(L, "); /* Python 2 wrote 10L */
        shape.axes = axis > 2 ? axis : 2;
        if (*at == ')')
            return shape;
        if (axis == MOST_AXES)
            fail(BAD_DATA, "%s has more than the limit of %d dimensions", name, MOST_AXES);
        if (!parse_count(digits_at(at), &shape.sizes[axis]))
            break;
        at = digits_at(at).end;
    }
    fail(BAD_DATA, "%s: the shape in the .npy header is damaged", name);
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static inline double convert(const char *at, element_type type) {
    union {
        char bytes[sizeof(long double)];
        uint8_t u1;
        uint16_t u2;
        uint32_t u4;
        uint64_t u8;
        float f4;
        double f8;
        long double extended;
    } raw = {0};
    for (size_t k = 0; k < type.size; k++)
        raw.bytes[k] = at[type.swapped ? type.size - 1 - k : k];
    bool real = type.kind == 'f', sign = type.kind == 'i';
    switch (type.size) {
    case 1:
        return sign ? (int8_t)raw.u1 : raw.u1;
    case 2:
        return real ? from_half(raw.u2) : sign ? (int16_t)raw.u2 : raw.u2;
    case 4:
        return real ? raw.f4 : sign ? (double)(int32_t)raw.u4 : (double)raw.u4;
    case 8:
        return real ? raw.f8 : sign ? (double)(int64_t)raw.u8 : (double)raw.u8;
    default:
        return (double)raw.extended;
    }
}

static const double *as_doubles(const char *data, size_t count, element_type type) {
    bool native = type.kind == 'f' && !type.swapped;
    if (native && type.size == sizeof(double) && (uintptr_t)data % sizeof(double) == 0)
        return (const double *)data;
    double *values = TAKE(double, count);
    if (native && type.size == sizeof(float)) /* common enough for a loop of its own */
        for (size_t i = 0; i < count; i++)
            values[i] =
                convert(data + i * sizeof(float), (element_type){'f', sizeof(float), false});
    else
        for (size_t i = 0; i < count; i++)
            values[i] = convert(data + i * type.size, type);
    return values;
}

tensor parse_npy(const char *name, span *rest) {
    span bytes = *rest;
    const unsigned char *start = (const unsigned char *)bytes.at;
    if (span_length(bytes) < 12)
        fail(BAD_DATA, "%s is cut short in its header", name);
    if (start[6] < 1 || start[6] > 3)
        fail(BAD_DATA, "%s has version %d of the .npy format; 1 to 3 are known", name, start[6]);
    size_t offset = start[6] == 1 ? 10 : 12, length = 0;
    for (size_t k = offset; k-- > 8;)
        length = length << 8 | start[k];
    if (length > span_length(bytes) - offset)
        fail(BAD_DATA, "%s is cut short in its header", name);
    const char *data = bytes.at + offset + length;
    const char *header = span_text((span){data - length, data});

    element_type type = parse_type(name, header_value(name, header, "descr"));
    tensor shape = parse_shape(name, header_value(name, header, "shape"));
    bool by_columns = *header_value(name, header, "fortran_order") == 'T', overflows = false;
    size_t parts = 1 + type.is_complex;
    size_t count = parts;
    size_t held = (size_t)(bytes.end - data) / type.size;
    for (size_t k = 0; k < shape.axes; k++) {
        size_t axis = by_columns ? k : shape.axes - 1 - k;
        shape.strides[axis] = (ptrdiff_t)count;
        overflows |= __builtin_mul_overflow(count, shape.sizes[axis], &count);
    }
    if (overflows || count > held)
        fail(BAD_DATA, "%s is cut short: its header promises %s numbers, but it holds %zu", name,
             shape_text(&shape), held / parts);
    shape.data = as_doubles(data, count, type);
    shape.is_complex = type.is_complex;
    rest->at = data + count * type.size;
    return shape;
}
