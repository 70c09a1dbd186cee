#include "os/text.h"

#include "os/os.h"

#include <string.h>
#include <strings.h>

const char *file_name(const char *path) {
    for (const char *separator; (separator = strpbrk(path, SEPARATORS));)
        path = separator + 1;
    return path;
}

const char *find_ignoring_case(const char *text, const char *part) {
    for (size_t length = strlen(part); *text; text++)
        if (!strncasecmp(text, part, length))
            return text;
    return NULL;
}

/* After a mismatch only the latest star needs to take more. */
bool fits_pattern(const char *name, const char *pattern) {
    const char *after_star = NULL, *taken = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = name;
        } else if (*pattern == *name || (*pattern == '?' && *name != '/')) {
            pattern++;
            name++;
        } else if (after_star && *taken != '/') {
            pattern = after_star;
            name = ++taken;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static const char digits[] = "0123456789";

int compare_naturally(const char *first, const char *second) {
    const char *a = first, *b = second;
    while (*a && *b) {
        size_t length = 1;
        if (strchr(digits, *a) && strchr(digits, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, digits);
            if (length != strspn(b, digits))
                return length < strspn(b, digits) ? -1 : 1;
        }
        int order = strncmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return *a || *b ? strcmp(a, b) : strcmp(first, second);
}

uint64_t hash_text(uint64_t hash, const char *text) {
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    while (*text++);
    return hash;
}
