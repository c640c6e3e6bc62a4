// MathJax's settings, for pages and slides. It breaks a formula that is wider than its line.
"use strict";

{
  const NARROW = 620; // pixels of text, below which there is no room for columns
  const RELATION = /^\s*(\\quad\s*)?([=<>]|\\(leq?|geq?|lt|gt|approx|sim)(?![a-z]))/; // at the start

  // The pieces between these separators, where they are outside every group and environment.
  function split(tex, separator) {
    const pieces = [""];
    let depth = 0;
    for (const [token] of tex.matchAll(/\\\\(?:\[\w+\])?|\\;\\;|\\[a-zA-Z]+|\\.|./gs)) {
      depth += /^(\{|\\begin|\\left)$/.test(token) - /^(\}|\\end|\\right)$/.test(token);
      if (!depth && separator.test(token)) pieces.push(token, "");
      else pieces[pieces.length - 1] += token;
    }
    return pieces; // every second one is a separator
  }
  const between = (tex, separator) => split(tex, separator).filter((_, at) => at % 2 == 0);

  // MathJax would sooner break at "=" than at a wide space. It is slower to break inside a group.
  function grouped(tex) {
    const pieces = split(tex, /^(\\qquad|\\;\\;)$/);
    if (pieces.filter((piece, at) => at % 2 == 0 && piece.trim()).length < 2) return tex;
    return pieces.map((piece, at) => (at % 2 ? `\\goodbreak${piece}` : `{${RELATION.test(piece) ? "{}" : ""}${piece}}`)).join("");
  }

  // A row "a &= b && reason" becomes "a = b", and the reason goes on a line below it.
  function stacked(row) {
    const cells = between(row, /^&$/).map((cell) => cell.replace(/\\ \s*$/, "").trim()); // trim alone would leave half of "\ "
    const lines = [];
    for (let at = 0; at < cells.length; at += 2) {
      const [left, right = ""] = cells.slice(at, at + 2);
      const indent = at ? "\\qquad" : !left && RELATION.test(right) && !right.startsWith("\\quad") ? "\\quad" : "";
      if (lines.length && /^(\\text\{)?\(\w+\)\}?$/.test(left + right)) lines.push(`${lines.pop()} \\quad ${left}${right}`); // only a number
      else if (left || right) lines.push(`& ${indent} ${grouped(`${left} ${right}`)}`);
    }
    return lines.join("\\\\");
  }

  function prepare({ math }) {
    if (!math.display) return;
    // Sphinx wraps a formula of several rows in "split", inside which no line would break.
    let tex = math.math.trim().replace(/^\\begin\{split\}(.*)\\end\{split\}$/s, "$1").trim();
    tex = tex.replace(/(?<=\\text\{[^{}]*)\}\\ \\text\{/g, " "); // a line breaks at a space inside \text
    tex = tex.replace(/(?<=\\text\{[^{}]*)\p{sc=Han}{4}(?=\p{sc=Han})/gu, "$&}\\allowbreak\\text{"); // Chinese has none
    const rows = tex.match(/^(?:\\displaystyle\s*)?\\begin\{aligned\}((?:(?!\\end\{aligned\}).)*)\\end\{aligned\}$/s);
    if (rows && document.querySelector("article").clientWidth < NARROW) {
      const lines = between(rows[1], /^\\\\/).map(stacked).filter(Boolean);
      math.math = `\\begin{aligned}${lines.join("\\\\[3pt]")}\\end{aligned}`;
    } else if (between(tex, /^(\\\\|&)/).length == 1) math.math = grouped(tex);
  }

  window.MathJax = {
    loader: { load: ["input/tex", "output/chtml", "a11y/assistive-mml"], paths: { fonts: "[mathjax]" } },
    options: { ignoreHtmlClass: "tex2jax_ignore|mathjax_ignore", processHtmlClass: "math" },
    tex: { preFilters: [prepare] },
    output: { font: "mathjax-tex", displayOverflow: "linebreak", matchFontHeight: false, scale: 1.1, linebreaks: { lineleading: 0.4 } },
  };
}
