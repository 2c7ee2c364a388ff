// Going from answer to answer: show, save, undo, skip, and the overview.
"use strict";

const HOLD_MS = 15000;
const DOUBLE_PRESS_MS = 400;
const questionIds = [...$("question").options].map((option) => option.value);

// Who we are and what we have open. It goes with every request.
const seat = kept.get("seat") ?? { tab: newId(), answer: null, is_second: false, skipped: [] };
if (!questionIds.includes(seat.question)) seat.question = questionIds[0];
seat.marker ??= localStorage.getItem("marker");

let view = null; // The server's last word.
let shownAt = 0;
let isBusy = false;

// One action at a time: a key pressed early must not land on an answer that nobody has read.
async function act(action) {
  if (isBusy) return;
  isBusy = true;
  document.body.setAttribute("aria-busy", true);
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    isBusy = false;
    document.body.removeAttribute("aria-busy");
  }
}

// Show the answer with this id, or else the next one. `marks` fill the form if it is that one.
async function openAnswer(question, answer = null, is_second = false, marks = null) {
  view = await send("view", { ...seat, question, answer, is_second });
  const shown = view.answer;
  Object.assign(seat, { question, answer: shown?.id ?? null, is_second: !!shown?.is_second });
  kept.set("seat", seat);
  $("question").value = question;
  drawProgress(view.progress);
  if (!shown) return showOverview();
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== question;
  }
  [$("desk").hidden, $("overview").hidden] = [false, true];
  $("notes").replaceChildren(...shown.notes.map((note) => element("li", { textContent: note })));
  $("undo").disabled = !view.last_save;
  drawAnswer();
  offerComments(view.comments);
  fillForm((shown.id === answer && marks) || shown.marks);
  keepDraft();
  $("desk").parentElement.scrollTop = 0;
  boxes().length ? $("answer").focus({ preventScroll: true }) : typeScore();
  shownAt = performance.now();
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const keepDraft = () => kept.set("draft", { version: view.answer.version, marks: readForm() });

function drawAnswer() {
  const { html, text, pictures } = view.answer;
  const asTyped = $("as-typed").getAttribute("aria-pressed") === "true";
  $("answer").replaceChildren(
    // The server made this HTML from Markdown, and escaped all that the student typed.
    asTyped ? element("pre", { textContent: text }) : element("div", { innerHTML: html }),
    ...pictures.map((src, place) => element("img", { src, alt: `Picture ${place + 1}` })),
  );
  $("answer").dataset.id = view.answer.id;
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
    typeScore();
    return say(`Type a mark from 0 to ${mostPoints()}.`, true);
  }
  const isUntouched = !marks.ticks.length && marks.score === null && !marks.comment;
  if (isUntouched && performance.now() - shownAt < DOUBLE_PRESS_MS) {
    return say("Nothing is ticked. Press Enter again to give 0.", true);
  }
  const said = `Saved ${marks.score ?? tickedPoints()} / ${mostPoints()}. U undoes it.`;
  await deliver({ ...seat, id: newId(), version: view.answer.version, marks }, said);
}

// The mark is kept in this tab until the server has said that it has it.
async function deliver(sent, said) {
  kept.set("unsent", sent);
  try {
    await send("save", sent);
  } catch (error) {
    kept.set("unsent", null);
    if (!error.isClash) throw error;
    await reopen(sent.marks);
    const onward = seat.answer === sent.answer ? "Enter puts yours instead, and N leaves it." : "";
    return say(`${error.message} ${onward}`, true);
  }
  kept.set("unsent", null);
  say(said);
  await openAnswer(seat.question);
}

// Show our answer as it is now, or the next if someone else has taken it over.
async function reopen(marks) {
  try {
    await openAnswer(seat.question, seat.answer, seat.is_second, marks);
  } catch (error) {
    if (!error.isClash) throw error;
    await openAnswer(seat.question);
  }
}

async function undo() {
  if (!view.last_save) return say("You have nothing to undo.");
  const { id, question, answer, is_second, marks } = view.last_save;
  await send("undo", { ...seat, id });
  await openAnswer(question, answer, is_second, marks);
  say("Undone. This answer is as it was before, until you save it again.");
}

async function skip() {
  seat.skipped.push(seat.answer);
  say("Left for later.");
  await openAnswer(seat.question);
}

async function showOverview() {
  $("overview").innerHTML = await send("overview", {}); // The server has escaped all text in it.
  [$("desk").hidden, $("overview").hidden] = [true, false];
  const onward = [...$("overview").querySelectorAll(".main")];
  // Enter goes back to the answer that is open, or on to a question that has more.
  const isWanted = (button) => (button.dataset.open === seat.question) === !!seat.answer;
  (onward.find(isWanted) ?? onward[0])?.focus();
}

async function openFromOverview({ open: question, answer }) {
  say("");
  seat.skipped = [];
  if (!answer && question === seat.question) await reopen(seat.answer && kept.get("draft").marks);
  else await openAnswer(question, answer ?? null);
  if (!seat.answer) say("Other markers have the rest of those answers open.");
}

async function start() {
  $("marker").textContent = seat.marker;
  const [unsent, draft] = [kept.get("unsent"), kept.get("draft")];
  if (unsent) return deliver(unsent, "Your last mark is saved.");
  await reopen(null);
  if (view.answer && draft?.version === view.answer.version) {
    fillForm(draft.marks);
    keepDraft();
  }
}

// Tell the server that we still have this answer open, and learn how the others are doing.
setInterval(() => view && !isBusy && sendOnce("hold", seat).then(drawProgress, () => {}), HOLD_MS);

$("form").oninput = keepDraft;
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
  $("answer").focus({ preventScroll: true });
};
$("marker").onclick = () => $("welcome").showModal();
$("welcome").onclose = () => {
  seat.marker = $("name").value.trim() || seat.marker;
  if (!seat.marker) return $("welcome").showModal();
  localStorage.setItem("marker", seat.marker);
  act(start);
};

if (matchMedia("(max-width: 50rem)").matches) {
  for (const part of document.querySelectorAll(".reading details")) part.open = false;
}
seat.marker ? act(start) : $("welcome").showModal();
