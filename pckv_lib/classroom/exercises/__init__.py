"""How any answer is checked. A lesson's own checks are in its folder, as checks.py."""
