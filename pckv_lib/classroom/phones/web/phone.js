// Randomized response. The draws and the steps are the same whatever the truth, which is 0 or 1.
// A draw has 53 bits, so the chance of a swap is rounded up, and is never zero.
function randomize(truth, epsilon) {
  const [high, low, ...rest] = crypto.getRandomValues(new Uint32Array(10));
  const swapped = (high * 2 ** 21 + (low >>> 11)) / 2 ** 53 < swapChance(epsilon);
  const ticket = rest.map(draw => given.letters[draw % given.letters.length]).join("");
  return {swapped, report: `RR-${["no", "yes"][truth ^ swapped]}-${epsilon}-${ticket}`};
}

// Only the report is kept. The tab's history holds it through a reload even if storage is blocked.
// A cookie, unlike storage, outlasts a change of the server's port.
const home = given.live && location.pathname.replace(/\/$/, "");

function recall(key) {
  const inTab = history.state && history.state[key];
  try {
    const cookie = home && document.cookie.match(/(?:^|; )report=(RR-[^;]+)/);
    return inTab || localStorage.getItem(key) || (cookie && cookie[1]);
  } catch (blocked) {
    return inTab;
  }
}

function remember(key, report) {
  history.replaceState({[key]: report}, "");
  try {
    localStorage.setItem(key, report);
    if (home) document.cookie = `report=${report}; path=${home}; samesite=lax`;
  } catch (blocked) {
    say("forgetful", words.forgetful);
  }
}

function tell(status) {
  say("status", words[status]);
  $("status").className = status;
  $("by-hand").hidden = ["sending", "counted"].includes(status);
}

async function send(report) {
  tell("sending");
  for (;;) {
    const reply = await request(location.pathname, {method: "POST", body: report}).catch(() => 0);
    if (reply.status == 204) return tell("counted");
    if ([400, 403, 404, 409].includes(reply.status)) return tell("refused");
    tell("retrying");
    await pause(1000 + 2000 * Math.random());  // so that a whole class does not return at once
  }
}

function begin(question, epsilon) {
  const key = JSON.stringify(["pckv-survey", home, question, epsilon]);

  function deliver(report) {
    remember(key, report);
    $("ask").hidden = true;
    $("answered").hidden = false;
    say("says", fill(words.report, {answer: words[report.split("-")[1]]}));
    say("report", report);
    given.live ? send(report) : tell("post");
  }

  function resume() {
    const report = recall(key);
    if (report) {
      say("earlier", words.earlier);
      deliver(report);
    }
    return report;
  }

  // What the coin did gives the true answer to a neighbour, so it is shown only on request.
  let happened = "";
  function disclose(shown) {
    say("happened", shown ? happened : "");
    say("disclose", shown ? words.hide : words.show);
  }

  ["no", "yes"].forEach((answer, truth) => $(answer).onclick = () => {
    if ($("ask").hidden || resume()) return;  // a second tap, or another tab has answered
    const {swapped, report} = randomize(truth, epsilon);
    deliver(report);  // first, so that nothing which depends on the truth can delay the request
    happened = fill(swapped ? words.swapped : words.kept, {truth: words[answer]});
    $("private").hidden = false;
  });
  $("disclose").onclick = () => disclose($("happened").hidden);
  window.onpagehide = () => {
    happened = "";
    disclose(false);
    $("private").hidden = true;
  };
  introduce(question, epsilon);
  resume();
  $("survey").hidden = false;
  fitQuestion(0.4, 0.9);
}

// navigator.clipboard does not exist on plain http.
for (const button of document.querySelectorAll("[data-copies]")) button.onclick = async () => {
  getSelection().selectAllChildren($(button.dataset.copies));
  if (document.execCommand("copy")) button.textContent = words.copied;
  await pause(2000);
  button.textContent = words.copy;
};
