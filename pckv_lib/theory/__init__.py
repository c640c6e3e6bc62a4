"""The step checker, the verifier, and the course's notation and formulas in sympy."""
