"""Setting up a table from the page: photos, the grid, teaching, and the strip and buttons."""
