// Moves the explorers that scripts/website/player.py writes, and enlarges a picture on a tap.
// It needs only explorer.css, and works on a page opened from disk.
"use strict";

(() => {
  const FAILED = "The picture for this setting did not load. Move a control to try again.";

  function animate(player) {
    const fields = [...player.querySelectorAll("[data-stops]")];
    const stops = fields.map((field) => JSON.parse(field.dataset.stops));
    const image = player.querySelector("img");
    const caption = player.querySelector(".pckv-caption");
    const setting = () => fields.map((field) => Number(field.value));
    const name = (at) => at.map((stop, control) => stops[control][stop]).join("-");
    const frames = new Map();
    let captions;
    let asked = 0;
    let shown = 0;

    function loadCaptions() {
      return (captions ??= new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = player.dataset.frames + player.dataset.captions;
        script.onload = () => resolve(script.captions);
        script.onerror = () => {
          captions = undefined;
          reject();
        };
        document.head.append(script);
      }));
    }

    function loadFrame(key) {
      if (!frames.has(key)) {
        const frame = new Image();
        const loading = new Promise((resolve, reject) => {
          frame.onload = () => resolve(frame);
          frame.onerror = reject;
        });
        frame.src = `${player.dataset.frames}${key}.png`;
        loading.catch(() => frames.delete(key));
        frames.set(key, loading);
      }
      return frames.get(key);
    }

    // The frames on either side of a control are the likeliest to be wanted next.
    function lookAhead(field) {
      const control = fields.indexOf(field);
      for (const step of [-1, 1]) {
        const at = setting();
        at[control] += step;
        if (at[control] in stops[control]) loadFrame(name(at));
      }
    }

    function readOut(field) {
      const readout = field.parentElement.querySelector(".pckv-readout");
      if (!readout) return;
      readout.textContent = JSON.parse(field.dataset.labels)[field.value];
      field.setAttribute("aria-valuetext", readout.textContent);
    }

    async function show() {
      const turn = ++asked;
      const key = name(setting());
      player.setAttribute("aria-busy", "true");
      const loaded = await Promise.all([loadFrame(key), loadCaptions()]).catch(() => null);
      if (turn < shown) return; // a later setting's frame came first
      shown = turn;
      if (loaded) {
        const [frame, words] = loaded;
        image.src = frame.src;
        image.alt = `${player.dataset.alt} ${words[key]}`.trim();
      }
      caption.textContent = loaded ? loaded[1][key] : FAILED;
      player.classList.toggle("pckv-failed", !loaded);
      player.setAttribute("aria-busy", String(turn < asked));
    }

    for (const field of fields) {
      readOut(field);
      if (field.type == "range") followFinger(field);
      field.addEventListener("input", () => {
        readOut(field);
        show();
        lookAhead(field);
      });
      // On a slide or a Sphinx page, an arrow key would also turn the page.
      field.addEventListener("keydown", (event) => event.stopPropagation());
    }
  }

  // A browser moves a slider as soon as it is touched, even by a swipe that goes on to scroll the
  // page. Here only a tap or a sideways drag moves it: a scroll cancels the pointer first.
  function followFinger(slider) {
    const label = slider.parentElement;
    let from = null;
    let dragging = false;
    function move({ clientX }) {
      const { left, width } = slider.getBoundingClientRect();
      const before = slider.value;
      slider.value = Math.round(((clientX - left) / width) * slider.max);
      if (slider.value != before) slider.dispatchEvent(new Event("input"));
    }
    label.addEventListener("pointerdown", (event) => {
      const { left, right } = slider.getBoundingClientRect();
      const onIt = event.target != slider && left - 8 <= event.clientX && event.clientX <= right + 8;
      [from, dragging] = [onIt && matchMedia("(pointer: coarse)").matches ? event : null, false];
    });
    label.addEventListener("pointermove", (event) => {
      if (!from) return;
      dragging ||= Math.abs(event.clientX - from.clientX) > 8 + Math.abs(event.clientY - from.clientY);
      if (dragging) move(event);
    });
    label.addEventListener("pointerup", (event) => from && move(event));
    label.addEventListener("pointerleave", () => (from = null));
  }

  function enlarge(picture) {
    const dialog = document.createElement("dialog");
    dialog.className = "pckv-enlarged";
    const close = dialog.appendChild(document.createElement("button"));
    close.textContent = "×";
    close.setAttribute("aria-label", "Close");
    dialog.append(picture.querySelector("img").cloneNode());
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    document.body.append(dialog);
    dialog.showModal();
  }

  function start() {
    document.querySelectorAll(".pckv-player").forEach(animate);
    for (const picture of document.querySelectorAll(".pckv-picture")) {
      // On a phone a picture is wider than the page, and a tap shows all of it in place.
      const frame = picture.parentElement;
      picture.addEventListener("click", () => {
        if (frame.matches(".pckv-whole") || frame.scrollWidth > frame.clientWidth + 1) frame.classList.toggle("pckv-whole");
        else enlarge(picture);
      });
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
