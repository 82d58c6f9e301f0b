"""PyTorch's operators in terms of the primitives. Importing a module registers its own."""

from . import (  # noqa: F401
    activations,
    arithmetic,
    convolution,
    creation,
    indexing,
    joining,
    losses,
    normalisation,
    products,
    recurrences,
    reductions,
    resampling,
    sorting,
    transcendental,
    views,
    windows,
)
