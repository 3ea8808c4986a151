// The checks of the C and C++ tests. The first that fails ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mateline.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition, "is false"))
#define NEAR(found, expected, tolerance) check_near(__FILE__, __LINE__, #found, found, expected, tolerance)

// Give `ERR` as a call's last argument: OK(mateline_cancel_new(&cancel, ERR));
#define ERR (&check_error)
#define OK(call) check_status(__FILE__, __LINE__, #call, call, MATELINE_OK, "")
// The call returns `status`, with a message that holds `words`.
#define FAILS(call, status, words) check_status(__FILE__, __LINE__, #call, call, status, words)

static __thread mateline_error *check_error;

// Copies JSON that was typed with single quotes, and returns its length.
static inline size_t quoted(const char *typed, char *json) {
    size_t length = strlen(typed);
    for (size_t i = 0; i <= length; i++) json[i] = typed[i] == '\'' ? '"' : typed[i];
    return length;
}

static inline void check_failed(const char *file, int line, const char *code, const char *why) {
    fprintf(stderr, "%s:%d: %s\n    %s\n", file, line, code, why);
    exit(1);
}

static inline void check_near(const char *file, int line, const char *code, double found, double expected,
                              double tolerance) {
    if (!(fabs(found - expected) <= tolerance)) {
        char why[80];
        snprintf(why, sizeof why, "is %.17g, not %.17g", found, expected);
        check_failed(file, line, code, why);
    }
}

static inline void check_status(const char *file, int line, const char *code, mateline_status found,
                                mateline_status expected, const char *words) {
    const char *message = mateline_error_message(check_error);
    if (found != expected || mateline_error_status(check_error) != expected || !strstr(message, words)) {
        char why[512];
        snprintf(why, sizeof why, "gave status %u \"%s\", not %u \"%s\"", found, message, expected, words);
        check_failed(file, line, code, why);
    }
    mateline_error_free(check_error);
    check_error = NULL;
}

#endif
