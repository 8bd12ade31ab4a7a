/* Keys are hashes, wide enough to stand for what was hashed. None is 0, so each suits a Map. */
#ifndef SPVMEND_REDUCE_KEYS_H
#define SPVMEND_REDUCE_KEYS_H

#include "support/containers.h"

typedef uint64_t Key;
typedef Vec(Key) Keys;

static inline Key extend_key(Key key, uint64_t more)
{
    key = (key * 0x2545f4914f6cdd1du ^ more) * 0x9e3779b97f4a7c15u;
    return (key ^ key >> 32) | UINT64_C(1) << 63;
}

static inline Key key_of_words(const uint32_t *words, uint32_t count)
{
    Key key = extend_key(1, count);
    for (uint32_t i = 0; i < count; i++)
        key = extend_key(key, words[i]);
    return key;
}

static inline Key key_of_text(const char *text)
{
    Key key = 1;
    for (; *text; text++)
        key = extend_key(key, (unsigned char)*text);
    return key;
}

#endif
