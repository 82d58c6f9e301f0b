"""Compiles Triton-Ascend kernels from their syntax trees to the tile IR (docs/tile-ir.md), and launches them.

Users reach it through the stand-in package `triton`. Each layer uses only those before it:

    errors, types, values, source     what a kernel is made of
    builder, conversions, operators   typed statements of the IR
    library                           `triton.language` and its extensions, by family
    expressions, statements           the walk over the tree
    compiler                          one specialisation, as text
    device, arguments, launcher       the emulator, and the cache of specialisations
    autotuner, tilings                choosing among configurations

While a kernel is compiled, what is known at compile time is a plain Python value, and the rest is a `Tensor`.
"""
