"""A whole box beside a simulated table, with scripted players. Only the devices are replaced."""
