"""nbgrader courses, and homework whose numbers differ by student."""
