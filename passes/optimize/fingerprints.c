#include "optimize/fingerprints.h"

void inherit_fingerprints(SideTable *fingerprints, const Cloner *c, BlockVec originals)
{
    /* The label of the first block is the first id that the cloner made. */
    Id first_copy = mapped(c, originals.items[0]->label.id);
    for (uint32_t n = 0; n < originals.count; n++)
        for_each_inst(originals.items[n], original) {
            if (!is_noted(fingerprints, original->id))
                continue;
            /* The hash is linear, so the copy's differs by the hash of the differences. If the
             * original has changed since its fingerprint was taken, the copy's is just as wrong. */
            const Inst *copy = def(c->m, mapped(c, original->id));
            uint32_t difference = 0;
            bool is_alike = copy->id > first_copy;
            for (uint32_t i = 0; is_alike && i < copy->count; i++) {
                is_alike = copy->args[i] == original->args[i] || copy->args[i] >= first_copy;
                difference = stir(difference, copy->args[i] - original->args[i]);
            }
            if (is_alike)
                set_note(fingerprints, copy->id,
                         (noted(fingerprints, original->id) & ~(uint32_t)NEWS)
                             + (difference << NEWS_STEPS));
        }
}
