/* What a module must keep although the validator would not miss it. Without these it needs a device
 * feature that the input did not, or its behaviour is undefined, and a driver's authors would
 * rightly turn the case away. */
#ifndef SPVMEND_REDUCE_DEVICE_NEEDS_H
#define SPVMEND_REDUCE_DEVICE_NEEDS_H

#include "listing.h"

bool device_needs_decoration(const Listing *listing, uint32_t decoration);
bool device_needs_mode(uint32_t mode);
bool device_needs_capability(const Listing *listing, uint32_t capability);

#endif
