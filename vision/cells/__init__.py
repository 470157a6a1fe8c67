"""What stands on each cell of a zone that has been found."""
