/* SHA-256, as FIPS 180-4 defines it. */
#ifndef SPVMEND_SHA256_H
#define SPVMEND_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum { SHA256_BYTES = 32 };

void sha256(const void *bytes, size_t size, uint8_t digest[SHA256_BYTES]);

#endif
