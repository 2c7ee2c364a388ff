// The keyboard. Each key is shown on the control that it works.
"use strict";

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
  if (target === $("question")) return null;
  if (key === "Escape") return isOnDesk ? () => $("answer").focus() : () => act(reopen);
  if (isOnDesk && key === "Enter" && !shiftKey && !target.matches("button, summary")) {
    return () => act(save);
  }
  if (isOnDesk && (key === "ArrowDown" || key === "ArrowUp")) return arrowAction(key, target);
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
  return reusable.byKey[place] ? () => toggleComment(reusable.byKey[place]) : DESK_KEYS[letter];
}

// The arrows move among the rubric's items, or from the end of the comment to the reusable ones.
function arrowAction(key, target) {
  const isInText = target === $("comment") && target.selectionEnd < target.value.length;
  const stops = target.type === "checkbox" ? boxes() : [$("comment"), ...$("reusable").children];
  const next = stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)];
  return stops.includes(target) && next && !isInText ? () => next.focus() : null;
}

document.addEventListener("keydown", (event) => {
  if (event.target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = view && !event.isComposing && actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!isBusy && !event.repeat) action();
});
