"""Plumbing that every stage of the build may use."""
