"""Time informative and ancestry informative markers."""
