"""The program: command line, settings, and the loop that wires the other packages together."""
