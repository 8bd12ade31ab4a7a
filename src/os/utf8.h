/* UTF-8, as the system decodes it. The host's locale plays no part. */
#ifndef SPVMEND_OS_UTF8_H
#define SPVMEND_OS_UTF8_H

#include <stddef.h>

/* The length of the character at `text`, or 0 if the bytes there are not UTF-8. */
size_t os_utf8_length(const char *text);

#endif
