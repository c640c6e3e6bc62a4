"""The parts of `read_pairs`: a table from any of its formats, its layout, and its cells."""
