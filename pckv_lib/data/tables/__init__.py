"""The parts of `read_pairs`: a table from any of its sources, its layout, and its cells."""
