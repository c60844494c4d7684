"""The tps program: one module per command."""
