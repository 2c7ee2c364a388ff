// Comments to use again. Four have a key each, and typing searches the rest.
"use strict";

const COMMENT_KEYS = ["a", "s", "d", "f"];
const commentsByKey = kept(localStorage, "keys"); // For each question.
const reusable = { all: [], byKey: [] };

// A free key gets the commonest comment that has none. After that, only the marker changes it.
function offerComments(comments) {
  const before = commentsByKey.get(seat.question) ?? COMMENT_KEYS.map(() => null);
  const others = comments.filter((line) => !before.includes(line));
  reusable.all = comments;
  reusable.byKey = before.map((line) => line ?? others.shift());
  commentsByKey.set(seat.question, reusable.byKey);
}

// Give a key to the comment's last line. An empty comment frees the key.
function assignKey(place) {
  const line = commentLines().findLast((each) => each.trim())?.trim();
  reusable.byKey[place] = line;
  commentsByKey.set(seat.question, reusable.byKey);
  drawComments();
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
  const button = element("button", { type: "button", title: line });
  button.append(element("kbd", { textContent: key.toUpperCase() }));
  button.append(element("span", { textContent: line }));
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
