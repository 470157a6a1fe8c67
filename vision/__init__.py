"""From pictures to what stands on each cell, and how sure that is. Knows no game."""
