"""From pictures to what stands on each cell, and how sure that is. Knows no game."""

import os

# Our matrices are small, and a second BLAS thread only spins beside the camera and the page.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
