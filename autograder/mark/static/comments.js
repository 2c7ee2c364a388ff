// Comments to use again. Four have a key each, and typing searches the rest.
"use strict";

const COMMENT_KEYS = ["a", "s", "d", "f"];
const commentsByKey = kept(localStorage, "keys"); // For each question.
const keyedComments = () => commentsByKey.get(seat.question) ?? COMMENT_KEYS.map(() => null);
const commentLines = () => $("comment").value.split("\n");

// A free key gets the commonest comment that has none. After that, only the marker changes it.
function fillFreeKeys() {
  const others = view.comments.filter((line) => !keyedComments().includes(line));
  commentsByKey.set(seat.question, keyedComments().map((line) => line ?? others.shift()));
}

// Give a key to the comment's last line. An empty comment frees the key.
function assignKey(place) {
  const line = commentLines().findLast((each) => each.trim())?.trim();
  commentsByKey.set(seat.question, keyedComments().with(place, line));
  drawComments();
}

// Offer the comments that hold what the marker is typing, or else those that have keys.
function drawComments() {
  const typed = document.activeElement === $("comment") && commentLines().at(-1).trim();
  const isSearch = typed && !view.comments.includes(typed);
  const fits = (line) => isSearch && line.toLowerCase().includes(typed.toLowerCase());
  const found = view.comments.filter(fits).slice(0, COMMENT_KEYS.length);
  const buttons = found.length
    ? found.map((line) => commentButton(line, "↓"))
    : keyedComments().map((line, place) => line && commentButton(line, COMMENT_KEYS[place]));
  $("reusable").replaceChildren(...buttons.filter(Boolean));
}

function commentButton(line, key) {
  const button = element("button", { type: "button", title: line });
  button.append(textIn("kbd", key.toUpperCase()), textIn("span", line));
  button.setAttribute("aria-pressed", commentLines().includes(line));
  button.onclick = () => toggleComment(line, key === "↓");
  return button;
}

function toggleComment(line, replacesSearch = false) {
  const lines = commentLines().slice(0, replacesSearch ? -1 : undefined).filter(Boolean);
  const others = lines.filter((other) => other !== line);
  $("comment").value = (others.length < lines.length ? others : [...lines, line]).join("\n");
  focusAnswer();
  formChanged();
}
