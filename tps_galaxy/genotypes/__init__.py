"""The data types that every other package works on."""
