// The keyboard. Each key is shown on the control that it works.
"use strict";

const ARROW_LISTS = [".item input", "#comment, #reusable button", "#query, #found button"];
const PAGE_KEYS = { "/": openSearch, o: () => act(showOverview), u: () => act(undo) };
const DESK_KEYS = {
  c: () => $("comment").focus(),
  m: typeScore,
  n: () => act(skip),
  t: () => $("as-typed").click(),
};

// What this key does here, if anything.
function actionOf({ key, code, shiftKey, target }) {
  const letter = key.toLowerCase();
  const isOnDesk = !$("desk").hidden;
  if (key === "ArrowDown" || key === "ArrowUp") return arrowAction(key, target);
  if (target.closest("dialog, select")) return null;
  if (key === "Escape") return isOnDesk ? () => $("answer").focus() : () => act(reopen);
  if (isOnDesk && key === "Enter" && !shiftKey && !target.matches("button, summary")) {
    return () => act(save);
  }
  if (target === $("comment")) return null;
  if (letter in PAGE_KEYS) return PAGE_KEYS[letter];
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const isEditing = target === $("score") && target.selectionStart > 0;
    return isEditing ? null : () => act(() => step(key === "ArrowLeft" ? -1 : 1));
  }
  if (!isOnDesk) return null;
  // By the key's place, as a French keyboard has its digits under Shift.
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(code)?.[1];
  if (digit && target === $("score")) return null;
  if (digit) return digit === "0" ? giveZero : () => boxes()[digit - 1]?.click();
  const place = COMMENT_KEYS.indexOf(letter);
  if (place >= 0 && shiftKey) return () => assignKey(place);
  const comment = keyedComments()[place];
  return comment ? () => toggleComment(comment) : DESK_KEYS[letter];
}

// The arrows move among the rubric's items, the reusable comments, or what a search has found.
function arrowAction(key, target) {
  if (target === $("comment") && target.selectionEnd < target.value.length) return null;
  const list = ARROW_LISTS.find((selector) => target.matches(selector));
  const stops = list ? [...document.querySelectorAll(list)] : [];
  const next = stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)];
  return next && (() => next.focus());
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = view && actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!isBusy() && !event.repeat) action();
});
