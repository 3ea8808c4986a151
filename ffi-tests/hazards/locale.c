// The host writes decimals with a comma. Files are read and written as before.

#define _DEFAULT_SOURCE
#include <locale.h>

#include "work.h"

int main(void) {
    const uint64_t usual_bits = work(1);
    CHECK(system("localedef --inputfile de_DE --charmap ISO-8859-1 ./comma") == 0);
    setenv("LOCPATH", ".", 1);
    CHECK(setlocale(LC_ALL, "comma") && !strcmp(localeconv()->decimal_point, ","));
    CHECK(work(1) == usual_bits);
    return 0;
}
