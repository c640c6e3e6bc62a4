"""Finding, building, translating and placing lessons."""
