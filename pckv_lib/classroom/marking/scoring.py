"""The steps of marking that run a student's notebook, and say what each check found."""

import asyncio
import re
import textwrap
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute, NbGraderPreprocessor

from pckv_lib.classroom import reopening
from pckv_lib.classroom.marking import keys, setting
from pckv_lib.classroom.marking.submissions import Result, cell_name

MAX_OUTPUT = 10_000_000  # characters from one cell, pictures included


class ExecuteApart(Execute):
    """Run a notebook. If a cell hangs, floods or ends the kernel, start again without that cell."""

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Result:
        self.interrupt_on_timeout, self.shutdown_kernel = False, "immediate"
        self.store_widget_state = False
        self.left_out: dict[int, str] = {}
        while True:
            self.position = -1
            try:
                return super().preprocess(nb, resources, km)
            except (CellTimeoutError, DeadKernelError) as error:
                if self.position < 0 or self.position in self.left_out:
                    raise
                why = self._why(error)
                student = resources["nbgrader"]["student"]
                self.log.warning("Cell %d of %s %s.", self.position + 1, student, why)
                self.left_out[self.position] = f"This cell {why}, so the rest ran without it."

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Result:
        if index in self.left_out:
            cell.outputs = [_failure("Stopped", self.left_out[index])]
            return cell, resources
        self.position, self.printed = index, 0
        cell, resources = super().preprocess_cell(cell, resources, index)
        if cell_name(cell).startswith("check-"):
            for output in cell.outputs:
                if output.get("name") == "stderr":  # nbgrader would take a warning for a failure
                    output.name = "stdout"
        return cell, resources

    def on_cell_executed(self, **event: Any) -> None:
        payloads = event["execute_reply"]["content"].get("payload", [])
        exited = any(payload["source"] == "ask_exit" for payload in payloads)  # IPython's exit()
        if exited or self.printed > MAX_OUTPUT:
            raise DeadKernelError
        super().on_cell_executed(**event)

    def output(self, outs: list, msg: dict, display_id: Any, cell_index: int) -> Any:
        if self.printed > MAX_OUTPUT:
            return None
        self.printed += len(str(msg["content"])) + 1000  # many small outputs are slow too
        if self.printed > MAX_OUTPUT:
            self.interruption = asyncio.ensure_future(self.km.interrupt_kernel())
        return super().output(outs, msg, display_id, cell_index)

    def _why(self, error: Exception) -> str:
        if self.printed > MAX_OUTPUT:
            return "printed too much"
        if isinstance(error, DeadKernelError):
            return "ended the kernel"
        return f"did not finish in {self.timeout} seconds"


class MarkHomework(NbGraderPreprocessor):
    """Compare homework with the student's own answers, which never enter the student's kernel."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> Result:
        student, assignment = (resources["nbgrader"][name] for name in ("student", "assignment"))
        outputs = [output for cell in nb.cells for output in cell.get("outputs", [])]
        shown = [output.get("data", {}).get("text/markdown") for output in outputs]
        for cell in nb.cells:
            if not (cell_name(cell).startswith("check-") and setting.UNMARKED in cell.source):
                continue
            own = keys.given_to(student, Path(), assignment)  # nbgrader runs in the course's folder
            expected = own["answers"][cell_name(cell).rpartition("-")[2]]
            errors = "".join(output.get("evalue", "") for output in cell.outputs)
            given = re.fullmatch(re.escape(setting.UNMARKED) + r"(-?\d+\.?\d*(e[-+]\d+)?)", errors)
            cell.source = cell.source.partition("\n### BEGIN HIDDEN TESTS")[0]
            if given and keys.is_right(float(given[1]), expected):
                cell.outputs = [new_output("stream", text=f"✓ {float(given[1]):.8g} is right.\n")]
                continue
            if given:
                why = f"{float(given[1]):.8g} is not right for your problem."
            else:
                why = f"No number was handed in ({errors})."
            why += f" The answer is {expected:.6g}."
            if own["problem"] not in shown:
                why += f" This was marked for the id {student!r}, whose problem is not shown above."
            cell.outputs = [_failure("Wrong", f"✗ {why}")]
        return nb, resources


class PlainFeedback(NbGraderPreprocessor):
    """Put a failed check's reason first, with no traceback, and show explorers as pictures."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Result:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output.data.pop(reopening.VIEW, None)
        if cell_name(cell).startswith("check-"):
            errors = [output for output in cell.outputs if output.output_type == "error"]
            rest = [output for output in cell.outputs if output.output_type != "error"]
            cell.outputs = [_failure(error.ename, error.evalue) for error in errors] + rest
        return cell, resources


def _failure(name: str, message: str) -> NotebookNode:
    """An output by which nbgrader gives its cell no point. Feedback shows only its traceback."""
    said = message if message.startswith(("✗", "○")) else f"{name}: {message}"
    return new_output("error", ename=name, evalue=message, traceback=textwrap.wrap(said, 80))
