history.replaceState(null, "", location.pathname.replace(`/${given.secret}`, ""));
introduce(given.question, given.epsilon);
fitQuestion(0.2, 0.5);

async function figures(wanted) {
  const reply = await request(`/${given.secret}/${wanted}`).then(r => r.json()).catch(() => null);
  say("offline", reply ? "" : words.offline);
  if (reply) say("count", String(reply.n));
  $("reveal").disabled = !(reply && reply.n);
  return reply;
}

// The estimate moves only on request. If it followed each report, the room could read them off.
$("reveal").onclick = async () => {
  const reply = await figures("estimate");
  if (!reply) return;
  const {n, yes, estimate, margin} = reply, points = share => Math.round(100 * share);
  const left = Math.min(0, estimate - margin), width = Math.max(1, estimate + margin) - left;
  const place = (id, from, to) => Object.assign($(id).style, {
    left: `${100 * (from - left) / width}%`,
    width: `${100 * (to - from) / width}%`,
  });
  place("possible", 0, 1);
  place("bar", estimate - margin, estimate + margin);
  say("estimate", fill(words.estimate, {estimate: `${points(estimate)}%`, margin: points(margin)}));
  const remarks = [(estimate < 0 || estimate > 1) && words.outside, n < 20 && words.few];
  say("basis", [fill(words.basis, {yes, n}), ...remarks.filter(Boolean)].join(" "));
  say("reveal", words.update);
  $("result").hidden = false;
  $("coin").hidden = true;
};

(async () => {
  for (;; await pause(1000)) await figures("count");
})();
