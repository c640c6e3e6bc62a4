// Typesets a deck from scripts/website/slides.py, fits each slide, and starts reveal.js.
// Sizes are measured here, because they depend on the reader's fonts.
"use strict";

(() => {
  const [WIDTH, HEIGHT, FOOT] = [1280, 720, 56];
  const [LARGEST, COMFORTABLE, SMALLEST] = [32, 28, 14]; // sizes of type, in pixels

  // A chain's rows appear one step at a time, after the fragment that holds it.
  function numberSteps(slide) {
    let index = 0;
    for (const part of slide.querySelectorAll(".fragment, [data-steps]")) {
      if (!part.dataset.steps) {
        part.dataset.fragmentIndex = ++index;
        continue;
      }
      const steps = JSON.parse(part.dataset.steps);
      const rows = part.querySelector("mjx-itable")?.children;
      steps.forEach((step, at) => {
        if (!step) return;
        rows[at].classList.add("fragment");
        rows[at].dataset.fragmentIndex = index + step;
      });
      index += Math.max(0, ...steps);
    }
  }

  // A line may not break between a formula and the punctuation after it.
  function keepPunctuation(formula) {
    const after = formula.nextSibling;
    if (!/^[.,;:?)，。；：？、）]/.test(after?.data ?? "")) return;
    after.splitText(1);
    const pair = document.createElement("span");
    pair.style.whiteSpace = "nowrap";
    formula.before(pair);
    pair.append(formula, after);
  }

  const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;

  // The largest type at which all of the slide fits.
  function shrink(slide) {
    const parts = [...slide.querySelectorAll(".text, .code, .formula, .printed, .result")];
    for (let size = LARGEST; ; size--) {
      slide.style.fontSize = `${size}px`;
      if (size == SMALLEST || (slide.scrollHeight <= HEIGHT && !parts.some(tooWide))) return size;
    }
  }

  function fit(slide) {
    // A long line of code shrinks by itself, and leaves the prose as it is.
    for (const block of slide.querySelectorAll("pre")) {
      const room = block.parentElement.clientWidth / (block.offsetWidth + 8);
      const size = Math.floor(room * parseFloat(getComputedStyle(block).fontSize) * 10) / 10;
      if (room < 0.99) block.style.fontSize = `min(0.78em, ${size}px)`;
    }
    // There must be room for an explorer's longest caption.
    const captions = [...slide.querySelectorAll(".pckv-caption")];
    const texts = captions.map((caption) => caption.textContent);
    for (const caption of captions) caption.textContent = caption.closest(".explorer").dataset.longest;
    // A tall proof may fit better beside its text than below it.
    const below = shrink(slide);
    if (below < COMFORTABLE && slide.querySelector(":scope > .text + * > .formula")) {
      slide.classList.add("beside");
      slide.classList.toggle("beside", shrink(slide) > below + 1);
      shrink(slide);
    }
    // A still picture takes the room that is left.
    const still = slide.querySelector(".still img");
    if (still) {
      const end = [...slide.children].findLast((part) => !part.matches("footer, aside"));
      const spare = HEIGHT - FOOT - end.offsetTop - end.offsetHeight;
      still.style.height = `${still.offsetHeight + spare}px`;
    }
    captions.forEach((caption, at) => (caption.textContent = texts[at]));
  }

  async function start() {
    await MathJax.startup.defaultPageReady();
    document.querySelectorAll(".text mjx-container").forEach(keepPunctuation);
    document.body.getBoundingClientRect(); // a layout, which asks for the formulas' fonts
    await document.fonts.ready;
    for (const slide of document.querySelectorAll("section section")) {
      numberSteps(slide);
      fit(slide);
    }
    for (const controls of document.querySelectorAll(".pckv-controls")) {
      controls.dataset.preventSwipe = "";
      controls.addEventListener("keyup", (event) => event.key == "Escape" && event.target.blur());
    }
    // Every language has the same slides, and the address holds the slide and its step.
    for (const link of document.querySelectorAll("nav a")) {
      link.addEventListener("click", () => (link.hash = Reveal.getSlidePath()));
    }
    await Reveal.initialize({
      width: WIDTH,
      height: HEIGHT,
      margin: 0,
      maxScale: 4,
      center: false,
      hash: true,
      fragmentInURL: true,
      navigationMode: "linear",
      slideNumber: "c/t",
      transition: "none",
      scrollActivationWidth: null,
      pdfSeparateFragments: false,
      plugins: [RevealNotes],
    });
    addEventListener("keydown", turn, { capture: true });
  }

  // A clicker sends these keys, which a slider or an enlarged picture would otherwise keep.
  function turn(event) {
    const move = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    document.querySelector("dialog[open]")?.close();
    document.activeElement.blur();
    move();
  }

  // A slide's type shrinks until its formulas fit, so they keep their lines.
  Object.assign(MathJax.output, { displayOverflow: "overflow", scale: 1.08 });
  MathJax.options = {};
  MathJax.tex = { inlineMath: [["$", "$"], ["\\(", "\\)"]] };
  MathJax.startup = { pageReady: start };
})();
