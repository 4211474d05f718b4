"""Short names for the types of arrays."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating]
type Indices = NDArray[np.intp]
