"""Text for a console that may lack the course's signs, as Windows' does when it is piped."""

import sys

_SPELLED = str.maketrans({"ε": "epsilon", "δ": "delta", "…": "...", "✓": "[ok]", "✗": "[x]"})


def printable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_SPELLED).encode(encoding, "backslashreplace").decode(encoding)
    return text
