"""Shoalwatch as an appliance on a Raspberry Pi: its service, its installer and its checks."""
