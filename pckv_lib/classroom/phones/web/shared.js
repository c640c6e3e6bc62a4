"use strict";
const given = JSON.parse(document.body.dataset.given), words = given.words;
const $ = id => document.getElementById(id);
const pause = milliseconds => new Promise(done => setTimeout(done, milliseconds));
const fill = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const swapChance = epsilon => 1 / (Math.exp(epsilon) + 1);

// Shows an element with this text, or hides it if there is none.
function say(id, text) {
  if ($(id).textContent != text) $(id).textContent = text;
  $(id).hidden = !text;
}

function introduce(question, epsilon) {
  const p = `${(100 * (1 - swapChance(epsilon))).toFixed(1)}%`;
  say("question", question);
  say("coin", fill(words.coin, {p, epsilon}));
}

// A long question shrinks to this share of the screen's height, but not below `least` em.
function fitQuestion(share, least) {
  (window.onresize = () => {
    for (let size = 1.5; size > least; size -= 0.05) {
      $("question").style.fontSize = `${size}em`;
      if ($("question").offsetHeight <= share * innerHeight) break;
    }
  })();
}

// A request that fails, rather than hangs, when the network drops it.
function request(address, options) {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), 5000);
  return fetch(address, {...options, signal: limit.signal, credentials: "omit"});
}
