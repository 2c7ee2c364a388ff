// Comments to use again. The commonest have a key each, and typing searches the rest.
"use strict";

const COMMENT_KEYS = ["a", "s", "d", "f"];
const reusable = { all: [], byKey: COMMENT_KEYS.map(() => null) };

// A comment keeps its key for as long as it is among the commonest.
function offerComments(comments) {
  const commonest = comments.slice(0, COMMENT_KEYS.length);
  const fresh = commonest.filter((line) => !reusable.byKey.includes(line));
  reusable.all = comments;
  reusable.byKey = reusable.byKey.map((line) => (commonest.includes(line) ? line : fresh.shift()));
}

const commentLines = () => $("comment").value.split("\n");

// What the marker is in the middle of typing, if it could be the start of a search.
function commentSearch() {
  const line = commentLines().at(-1).trim();
  return reusable.all.includes(line) ? "" : line.toLowerCase();
}

function drawComments(search = "") {
  const found = reusable.all.filter((line) => search && line.toLowerCase().includes(search));
  const buttons = (found.length ? found.slice(0, COMMENT_KEYS.length) : reusable.byKey).map(
    (line, place) => line && commentButton(line, found.length ? "↓" : COMMENT_KEYS[place]),
  );
  $("reusable").replaceChildren(...buttons.filter(Boolean));
}

function commentButton(line, key) {
  const button = document.createElement("button");
  const [label, text] = [document.createElement("kbd"), document.createElement("span")];
  label.textContent = key.toUpperCase();
  text.textContent = button.title = line;
  button.type = "button";
  button.append(label, text);
  button.setAttribute("aria-pressed", commentLines().includes(line));
  button.onclick = () => toggleComment(line, key === "↓");
  return button;
}

function toggleComment(line, replacesSearch = false) {
  const lines = commentLines().slice(0, replacesSearch ? -1 : undefined).filter(Boolean);
  const others = lines.filter((other) => other !== line);
  $("comment").value = (others.length < lines.length ? others : [...lines, line]).join("\n");
  $("answer").focus({ preventScroll: true });
  $("comment").dispatchEvent(new Event("input", { bubbles: true }));
}

$("comment").addEventListener("input", () => drawComments(commentSearch()));
