"""Search and samplers for stems, suffixes and spelling rules."""
