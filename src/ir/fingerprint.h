/* A hash that two modules share only if they are the same apart from their id numbers and the order
 * of their declarations. Two such modules do the same, and are both valid or both invalid, unless
 * the id bound of one passes the limit. */
#ifndef SPVMEND_FINGERPRINT_H
#define SPVMEND_FINGERPRINT_H

#include "ir/ir.h"
#include "support/sha256.h"

/* `words` were read into `m`, or written from it. */
void fingerprint_words(Module *m, Words words, uint8_t fingerprint[SHA256_BYTES]);

#endif
