"""Names for NumPy's types. Every command imports every game, so naming them must not import NumPy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Complexes = NDArray[np.complex128]
    Doubles = NDArray[np.float64]
    Flags = NDArray[np.bool_]
    Ints = NDArray[np.int64]
    Random = np.random.Generator
    Shorts = NDArray[np.int16]
else:
    Array = Complexes = Doubles = Flags = Ints = Random = Shorts = Any
