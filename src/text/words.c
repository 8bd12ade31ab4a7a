#include "text/words.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 64 };

bool take_unsigned(const char **text, uint32_t *number)
{
    const char *start = *text;
    if (*start < '0' || *start > '9')
        return false;
    char *end = NULL;
    unsigned long long value = strtoull(start, &end, start[1] == 'x' || start[1] == 'X' ? 16 : 10);
    *number = (uint32_t)value;
    *text = end;
    return value <= UINT32_MAX;
}

bool parse_unsigned(const char *text, uint32_t *number)
{
    return take_unsigned(&text, number) && !*text;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* An edit distance in which a wrong letter costs 3 and a missing one 2. Letters missing from the
 * end cost 1 in all, because people cut long flags short. */
static size_t distance_between(const char *typed, size_t length, const char *candidate)
{
    size_t row[LONGEST_WORD + 1], best = SIZE_MAX;
    for (size_t i = 0; i <= length; i++)
        row[i] = 3 * i;
    for (; *candidate; candidate++) {
        best = smaller(best, row[length] + 1);
        size_t diagonal = row[0];
        row[0] += 2;
        for (size_t i = 1; i <= length; i++) {
            bool same = typed[i - 1] == *candidate;
            bool alike = (typed[i - 1] | 0x20) == (*candidate | 0x20);
            size_t replaced = diagonal + (same ? 0 : alike ? 1 : 3);
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i] + 2, row[i - 1] + 3));
        }
    }
    return smaller(best, row[length]);
}

void consider_spelling(Spelling *spelling, const char *candidate)
{
    const char *typed = spelling->typed + strspn(spelling->typed, "-");
    size_t length = smaller(strcspn(typed, "="), LONGEST_WORD);
    size_t distance = distance_between(typed, length, candidate + strspn(candidate, "-"));
    bool is_shorter = spelling->nearest && strlen(candidate) < strlen(spelling->nearest);
    if (!spelling->nearest || distance < spelling->distance + is_shorter) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}
