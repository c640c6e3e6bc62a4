"""Students' stored lessons call today's library, so what they name must still be there.

calls.txt has the imports of the lessons of format versions 1 and 2, and their calls of what they
import, with `_` for each argument. Lines are only ever added to it.
"""

import inspect
from pathlib import Path


def test_stored_lessons_find_each_function_with_its_arguments():
    names = {"_": None}
    for line in Path(__file__).with_name("calls.txt").read_text().splitlines():
        if line.startswith("from "):
            exec(line, names)
        else:
            function, arguments = line.split("(")
            bind = inspect.signature(eval(function, names)).bind
            assert eval(f"bind({arguments}", names | {"bind": bind}), line
