// Going from answer to answer: show, save, undo, skip, and the overview.
"use strict";

const CLASH = 409; // The status of a save that is refused, because the mark or answer has changed.
const HOLD_MS = 15000;
const IDLE_MS = 10 * 60 * 1000; // After this, a tab lets other markers have its answer.
const questionIds = [...$("question").options].map((option) => option.value);
const inTab = kept(sessionStorage, "tab");
const inBrowser = kept(localStorage, "browser");
const unsent = kept(localStorage, "unsent");

// Who we are and what we have open. It goes with every request.
const seat = inTab.get("seat") ?? newSeat();
if (!questionIds.includes(seat.question)) seat.question = questionIds[0];
seat.marker ??= localStorage.getItem("marker");

let view = null; // The server's last reply.
let activeAt = Date.now();
const isBusy = () => document.body.hasAttribute("aria-busy");

// A new tab goes on with the last one's draft, if it left one.
function newSeat() {
  const last = inBrowser.get("seat");
  const place = last && drafts.get(draftKey(last)) ? last : { question: last?.question };
  return { answer: null, is_second: false, ...place, tab: newId(), skipped: [] };
}

// One action at a time: a key pressed early must not land on an answer that nobody has read.
async function act(action) {
  if (isBusy()) return;
  document.body.setAttribute("aria-busy", true);
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

// Show the answer with this id, or else the next one to mark. `onTrail` is the list that it is in.
async function openAnswer(question, answer = null, is_second = false, onTrail = null) {
  view = await send("view", { ...seat, question, answer, is_second, take_over: true });
  const shown = view.answer;
  Object.assign(seat, { question, answer: shown?.id ?? null, is_second: !!shown?.is_second });
  for (const place of [inTab, inBrowser]) place.set("seat", seat);
  if (view.edition !== document.body.dataset.edition) return reload();
  if (answer && answer !== seat.answer) say("That answer has been replaced by a newer one.", true);
  trail = answer === seat.answer ? onTrail : null;
  $("question").value = question;
  drawProgress(view.progress);
  await (shown ? showDesk() : showOverview());
}

function showDesk() {
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== seat.question;
  }
  [$("desk").hidden, $("overview").hidden] = [false, true];
  $("notes").replaceChildren(...view.answer.notes.map((note) => textIn("li", note)));
  $("undo").disabled = !view.last_save;
  drawAnswer();
  drawTrail();
  fillFreeKeys();
  openForm();
  $("desk").parentElement.scrollTop = 0;
  boxes().length ? focusAnswer() : typeScore();
}

const focusAnswer = () => $("answer").focus({ preventScroll: true });
const reopen = () => openAnswer(seat.question, seat.answer, seat.is_second, trail);

// It never resolves, so that no key reaches the page that is on its way out.
function reload() {
  inTab.set("news", `${$("status").textContent} The questions or rubrics have been edited.`);
  location.reload();
  return new Promise(() => {});
}

function drawAnswer() {
  const { html, text, pictures } = view.answer;
  const asTyped = $("as-typed").getAttribute("aria-pressed") === "true";
  $("answer").replaceChildren(
    // The server made this HTML from Markdown, and escaped all that the student typed.
    asTyped ? textIn("pre", text) : element("div", { innerHTML: html }),
    ...pictures.map((src, place) => element("img", { src, alt: `Picture ${place + 1}` })),
  );
  $("answer").scrollTop = 0;
}

function drawProgress({ marked, total, others }) {
  Object.assign($("progress").firstElementChild, { max: total || 1, value: marked });
  const company = others.length ? `, with ${new Intl.ListFormat("en").format(others)}` : "";
  $("progress").lastElementChild.textContent = `${marked} of ${total} marked${company}`;
}

async function save() {
  const marks = readForm();
  if (Number.isNaN(marks.score)) {
    const isBlank = boxes().length && !$("score").value;
    if (isBlank) return say("Nothing is ticked. To give no points, press 0 and then Enter.", true);
    typeScore();
    return say(`Type a mark from 0 to ${mostPoints()}.`, true);
  }
  let news = "Left as it was.";
  if (view.answer.needs_mark || differsFromSaved()) {
    const { version } = view.answer;
    await deliver({ ...seat, id: newId(), version, marks, rubric: rubric() }).catch(showClash);
    news = `Saved ${marks.score ?? tickedPoints()} / ${mostPoints()}. U undoes it.`;
  }
  say(news);
  await (trail ? follow({ ...trail, place: trail.place + 1 }) : openAnswer(seat.question));
}

// The browser keeps the request until the server has answered. If it refuses, the draft stays.
async function deliver(request) {
  unsent.set(request.id, request);
  await send("save", request).finally(() => unsent.remove(request.id));
  drafts.remove(draftKey(request));
}

async function showClash(error) {
  if (error.status !== CLASH) throw error;
  const answer = seat.answer;
  await reopen();
  const choices = seat.answer === answer ? "Enter puts yours instead, and N leaves it." : "";
  throw new Error(`${error.message} ${choices}`);
}

// The mark that is taken back becomes a draft, so that it can be changed and saved again.
async function undo() {
  if (!view.last_save) return say("You have nothing to undo.");
  const { id, marks, rubric, question, answer, is_second } = view.last_save;
  await send("undo", { ...seat, id });
  const key = draftKey({ ...seat, question, answer, is_second });
  if (!drafts.get(key)) drafts.set(key, { marks, rubric });
  say("Undone. This answer is as it was before, until you save it again.");
  await openAnswer(question, answer, is_second);
}

async function skip() {
  seat.skipped.push(seat.answer);
  say("Left for later.");
  await openAnswer(trail?.home ?? seat.question);
}

async function showOverview() {
  $("overview").innerHTML = await send("overview", seat); // The server has escaped all text in it.
  [$("desk").hidden, $("overview").hidden] = [true, false];
  const onward = [...$("overview").querySelectorAll(".main")];
  // Enter goes back to the answer that is open, or on to a question that has more.
  const isWanted = (button) => (button.dataset.open === seat.question) === !!seat.answer;
  (onward.find(isWanted) ?? onward[0])?.focus();
}

async function openFromOverview({ open: question, answer }) {
  say("");
  seat.skipped = [];
  await openAnswer(question, answer);
  if (!seat.answer) say("Other markers have the rest open. You can take one over here.");
}

// The report's links end in #QUESTION/ANSWER.
async function openLink() {
  const [question, answer] = location.hash.slice(1).split("/").map(decodeURIComponent);
  history.replaceState(null, "", location.search);
  await (questionIds.includes(question) ? openAnswer(question, answer) : reopen());
}

async function start() {
  $("marker").textContent = seat.marker;
  say(inTab.get("news") ?? "");
  inTab.remove("news");
  for (const request of unsent.all()) {
    const saved = () => say("Your last mark is saved.");
    await deliver(request).then(saved, (error) => say(error.message, true));
    if (seat.answer === request.answer && !drafts.get(draftKey(seat))) seat.answer = null;
  }
  await openLink();
}

// Tell the server that we still have this answer open, and learn how the others are doing.
setInterval(() => {
  if (!view || isBusy() || Date.now() - activeAt > IDLE_MS) return;
  sendOnce("hold", seat).then(drawProgress, () => {});
}, HOLD_MS);
for (const kind of ["keydown", "pointermove"]) addEventListener(kind, () => (activeAt = Date.now()));

for (const kind of ["beforeinput", "click"]) {
  $("form").addEventListener(kind, (event) => isBusy() && event.preventDefault());
}
$("form").onsubmit = (event) => {
  event.preventDefault();
  act(save);
};
$("undo").onclick = () => act(undo);
$("skip").onclick = () => act(skip);
$("show-overview").onclick = () => act(showOverview);
$("question").onchange = () => act(() => openAnswer($("question").value));
$("overview").onclick = ({ target }) => {
  if (target.dataset.open) act(() => openFromOverview(target.dataset));
};
$("as-typed").onclick = () => {
  $("as-typed").setAttribute("aria-pressed", $("as-typed").getAttribute("aria-pressed") !== "true");
  drawAnswer();
  focusAnswer();
};
$("marker").onclick = () => $("welcome").showModal();
$("welcome").onclose = () => {
  seat.marker = $("name").value.trim() || seat.marker;
  if (!seat.marker) return $("welcome").showModal();
  localStorage.setItem("marker", seat.marker);
  act(start);
};
onhashchange = () => act(openLink);

if (matchMedia("(max-width: 50rem)").matches) {
  for (const part of document.querySelectorAll(".reading details")) part.open = false;
}
seat.marker ? act(start) : $("welcome").showModal();
