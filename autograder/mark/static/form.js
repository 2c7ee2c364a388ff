// The rubric's ticks, the mark and the comment. Each change is kept as a draft until it is saved.
"use strict";

const fieldset = () => $("form").querySelector("fieldset:not([hidden])");
const boxes = () => [...fieldset().querySelectorAll("input")];
const mostPoints = () => Number(fieldset().dataset.points);
const rubric = () => boxes().map(({ dataset: { text, points } }) => ({ text, points: +points }));
const drafts = kept(localStorage, "draft");
const draftKey = ({ marker, question, answer, is_second }) =>
  JSON.stringify([marker, question, answer, is_second]);
let savedForm = ""; // The form as the gradebook has it, in JSON.

// The sum of the ticks, or "" if there are none: 0 is a mark that has to be asked for.
function tickedPoints() {
  const ticked = boxes().filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.points), 0);
  return ticked.length ? Math.min(mostPoints(), Math.round(sum * 100) / 100) : "";
}

function fillForm({ ticks, score, comment }) {
  boxes().forEach((box, place) => (box.checked = ticks.includes(place)));
  $("score").value = score ?? tickedPoints();
  $("most").textContent = mostPoints();
  $("comment").value = comment;
  drawComments();
}

// The score is null if the ticks decide it, and NaN if there is no valid mark.
function readForm() {
  const shown = $("score").value.trim().replace(",", ".");
  const isMark = /^\d*\.?\d+$/.test(shown) && Number(shown) <= mostPoints();
  return {
    ticks: boxes().flatMap((box, place) => (box.checked ? [place] : [])),
    score: Number(shown) === tickedPoints() ? null : isMark ? Number(shown) : NaN,
    comment: $("comment").value,
  };
}

const differsFromSaved = () => JSON.stringify(readForm()) !== savedForm;

// Show what the gradebook has, or else the marker's draft.
function openForm() {
  fillForm(view.answer.marks);
  savedForm = JSON.stringify(readForm());
  const draft = drafts.get(draftKey(seat));
  const gone = draft ? fillFromDraft(draft) : [];
  $("draft").hidden = !differsFromSaved() && !gone.length;
  $("gone").textContent = gone.map((text) => `You ticked “${text}”, which has changed.`).join(" ");
}

// The rubric may have been edited since. Returns the ticked items that it no longer has.
function fillFromDraft({ marks, rubric: before }) {
  const texts = rubric().map((item) => item.text);
  const placeNow = (n) => (texts[n] === before[n].text ? n : texts.indexOf(before[n].text));
  fillForm({ ...marks, ticks: marks.ticks.map(placeNow) });
  return marks.ticks.filter((n) => placeNow(n) < 0).map((n) => before[n].text);
}

function formChanged() {
  if (differsFromSaved()) drafts.set(draftKey(seat), { marks: readForm(), rubric: rubric() });
  else drafts.remove(draftKey(seat));
  drawComments();
}

function typeScore() {
  $("score").focus({ preventScroll: true });
  $("score").select();
}

function giveZero() {
  fillForm({ ticks: [], score: 0, comment: $("comment").value });
  formChanged();
}

$("form").oninput = ({ target }) => {
  if (target.type === "checkbox") $("score").value = tickedPoints();
  formChanged();
};

$("discard").onclick = () => {
  drafts.remove(draftKey(seat));
  openForm();
  $("answer").focus();
};
