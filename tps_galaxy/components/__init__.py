"""Choosing the components that follow time."""
