"""Panels, and the dating methods."""
