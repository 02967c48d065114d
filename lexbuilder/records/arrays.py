"""Names for the array types in signatures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
# Makes an uninitialised array of a length and type, as np.empty does.
Allocate = Callable[[int, Any], Any]
