"""The data folder and the files in it: settings, taught tables and pairings."""
