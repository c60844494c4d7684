"""Held-out accuracy of dates and of marker sets."""
