"""Names for annotations. Only type checkers import this, since `typing` takes longer to import than cukiln."""

import os
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Stream: TypeAlias = Any
"""A stream of PyTorch, CuPy or cuda.core, or its handle."""
Dtype: TypeAlias = Any
"""A dtype of NumPy, PyTorch, CuPy or JAX."""
TemplateArgument: TypeAlias = Any
"""A dtype, a number, or C++ text."""
KernelName: TypeAlias = str | tuple[Any, ...]
"""As in "fill<float, 7>", or ("fill", numpy.float32, 7)."""


class LaunchOptions(TypedDict, total=False):
    grid: Shape | None
    block: Shape | None
    problem: Shape | None
    shared: SupportsIndex | None
    stream: Stream
    cluster: Shape | None
    cooperative: bool
    dependent: bool
    priority: int | None
    shared_carveout: int | None
