"""Positions of Fysh that the page's tests start from."""

SHOAL = "oooo/..../..../...."
START = f"ssssss/ssssss/....../....../....../....../....../....../NNNNNN/NNNNNN {SHOAL} w 2 -"

FACE_TO_FACE = (
    f"ssssss/ss.sss/....../....../....../..s.../..N.../....../NN.NNN/NNNNNN {SHOAL} w 3 -"
)
"""White's c4 may not push Black's c5, which faces it."""

ONE_SHORT = f"ssssss/ssssss/....../....../....../....../....../NNN.../...NNN/NNNNNN {SHOAL} w 1 -"
"""Swimming d2 completes White's formation."""
