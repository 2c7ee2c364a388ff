// The rubric's ticks, the mark and the comment.
"use strict";

const rubric = () => $("form").querySelector("fieldset:not([hidden])");
const boxes = () => [...rubric().querySelectorAll("input")];
const mostPoints = () => Number(rubric().dataset.points);
let scoreIsTyped = false;

function tickedPoints() {
  const ticked = boxes().filter((box) => box.checked);
  const sum = ticked.reduce((total, box) => total + Number(box.dataset.points), 0);
  return Math.min(mostPoints(), Math.round(sum * 100) / 100);
}

function fillForm(marks) {
  boxes().forEach((box, place) => (box.checked = marks.ticks.includes(place)));
  scoreIsTyped = marks.score !== null;
  $("score").value = marks.score ?? (boxes().length ? tickedPoints() : "");
  $("most").textContent = `/ ${mostPoints()}`;
  $("comment").value = marks.comment;
  drawComments();
}

// The score is null if the ticks decide it, and NaN if what was typed is no mark.
function readForm() {
  const typed = $("score").value.trim().replace(",", ".");
  const isMark = /^\d*\.?\d+$/.test(typed) && Number(typed) <= mostPoints();
  return {
    ticks: boxes().flatMap((box, place) => (box.checked ? [place] : [])),
    score: boxes().length && !scoreIsTyped ? null : isMark ? Number(typed) : NaN,
    comment: $("comment").value,
  };
}

function typeScore() {
  $("score").focus({ preventScroll: true });
  $("score").select();
}

$("form").addEventListener("input", ({ target }) => {
  if (target === $("score")) scoreIsTyped = true;
  if (target.type === "checkbox") {
    scoreIsTyped = false;
    $("score").value = tickedPoints();
  }
});
