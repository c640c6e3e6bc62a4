// What a narrow screen needs: a sign on whatever scrolls sideways, and a drawer that closes.
"use strict";

{
  const BOXES = ".pckv-frame, div.math, p:has(.math), pre, .pst-scrollable-table-container, .cell_output, .output";

  function mark(box) {
    const more = box.scrollWidth - box.clientWidth - box.scrollLeft > 2 && /auto|scroll/.test(getComputedStyle(box).overflowX);
    if (more && !box.previousElementSibling?.matches(".pckv-arrow")) {
      box.insertAdjacentHTML("beforebegin", '<div class="pckv-arrow" aria-hidden="true"></div>');
    }
    box.classList.toggle("pckv-more", more);
  }

  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
    for (const box of document.querySelectorAll(`article :is(${BOXES})`)) {
      sizes.observe(box);
      box.addEventListener("scroll", () => mark(box), { passive: true });
    }
  });

  // A link to a section loads no page, so nothing else would close the drawer that holds it.
  document.addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog")?.close());
}
