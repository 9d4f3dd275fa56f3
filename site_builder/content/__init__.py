"""Reads and checks the author's folder."""
