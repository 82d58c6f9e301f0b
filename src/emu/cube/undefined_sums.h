// Which of a product's sums are undefined.
#pragma once

#include "emu/cube/product.h"

namespace cairn::emu::cube {

/// `shadows` is `product` with the shadow of each operand in its place. This fills in the shadow of C.
///
/// Elements past k count for nothing. An undefined integer times a defined zero is defined; a float is not, since it
/// may be NaN.
void follow_undefined(const Product& product, const Product& shadows);

}  // namespace cairn::emu::cube
