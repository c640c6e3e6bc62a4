"""Sphinx settings. scripts/build_site.py gathers the pages and runs Sphinx with them."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.search.en import SearchEnglish

from pckv_lib.classroom.course import catalogues

project = html_title = "pckv-kit"
author = "The pckv-kit contributors"
copyright = "2026, MIT licence"
extensions = ["myst_nb", "sphinx.ext.autodoc"]

myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
nb_execution_mode = "off"

default_role = "literal"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": True,
    "home_page_in_toc": True,
    "article_header_end": ["languages.html", "article-header-buttons.html"],
}
html_use_index = False
html_search_language = "en"  # for every edition: see SearchWithChinese
html_static_path = ["_static"]
html_css_files = ["explorer.css", "site.css", "print.css"]
html_js_files = ["explorer.js", "formulas.js", "languages.js", "phone.js"]
templates_path = ["_templates"]

mathjax_path = "mathjax/startup.js"
myst_update_mathjax = False  # _static/formulas.js has its settings


def plain_docstring(_app: Any, _what: str, _name: str, _obj: Any, _opts: Any, lines: list) -> None:
    """Docstrings are plain text, in which |S| is a size and an indented block is code."""
    for row, line in enumerate(lines):
        if not line.startswith("    "):
            parts = re.split(r"(`[^`]*`)", line)
            parts[::2] = [re.sub(r"([|*])", r"\\\1", part) for part in parts[::2]]
            lines[row] = "".join(parts)
    for row in range(len(lines) - 1, 1, -1):
        if lines[row].startswith("    ") and not lines[row - 1] and lines[row - 2][:1].strip():
            lines[row:row] = ["::", ""]


def index_names(app: Any, page: nodes.document) -> None:
    """Enter what search.js should find as it does a title.

    That is a lesson's other names, and the bold label that opens a definition or a theorem.
    """
    if app.env.docname.endswith("revision"):  # it repeats the lessons
        return
    names = [(name, "") for name in _other_names(app)]
    for number, quote in enumerate(page.findall(nodes.block_quote), 1):
        if label := quote.next_node(nodes.strong):
            quote["ids"].append(f"statement-{number}")
            names.append((label.astext(), quote["ids"][-1]))
    entries = [("single", name.replace(";", ","), anchor, "main", None) for name, anchor in names]
    page.append(addnodes.index(entries=entries))


def _other_names(app: Any) -> list[str]:
    return app.env.metadata[app.env.docname].get("also_called", "").splitlines()


def keep_punctuation(_app: Any, page: nodes.document) -> None:
    """A browser may break a line after a formula, and so start the next with a comma."""
    for formula in list(page.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (marks := re.match("[,.:;?)，。：；？、）]+", after)):
            both = nodes.inline(
                "", "", formula.deepcopy(), nodes.Text(marks[0]), classes=["unbroken"]
            )
            at = formula.parent.index(formula)
            formula.parent[at : at + 2] = [both, nodes.Text(after[marks.end() :])]


class SearchWithChinese(SearchEnglish):
    """Chinese has no spaces, so its characters are indexed alone and in pairs.

    A query is split into pairs too. Then any phrase is found, which a dictionary of words misses.
    """

    js_splitter_code = r"""var splitQuery = (query) =>
        query.replace(/\p{sc=Han}{2,}/gu, (run) => run.replace(/.(?=(.))|./gu, (one, next) =>
            next ? ` ${one}${next} ` : ""))
        .match(/\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu) ?? [];"""

    def split(self, text: str) -> list[str]:
        han = "[\u4e00-\u9fff]"
        pairs = re.findall(f"(?=({han}{han}))", text)
        return [*super().split(re.sub(han, r" \g<0> ", text)), *pairs]


def link_languages(app: Any, _page: str, _template: str, context: dict, _tree: Any) -> None:
    """Give the switch in _templates/languages.html its links."""
    context["other_languages"] = catalogues.others(app.config.language.split("_")[0])


def setup(app: Any) -> None:
    app.set_html_assets_policy("always")  # MathJax, for formulas in outputs and in search results
    app.add_search_language(SearchWithChinese)
    app.connect("doctree-read", index_names, priority=400)
    app.connect("doctree-read", keep_punctuation)
    app.connect("autodoc-process-docstring", plain_docstring)
    app.connect("html-page-context", link_languages)
