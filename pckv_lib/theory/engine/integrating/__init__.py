"""Exact integrals and signs of sums of exponentials, which is what Laplace noise leads to."""
