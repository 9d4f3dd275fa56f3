"""Experiments as links and files. Format 1 is described in docs/links.md and must keep opening."""
