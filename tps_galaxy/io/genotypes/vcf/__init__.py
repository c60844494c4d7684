"""VCF files, and the checks of their calls."""
