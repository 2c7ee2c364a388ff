// Runs in the browser, with `this` inside the frame. It needs no answer from the kernel, so keys
// stay away from the notebook's shortcuts even while a student's function is stuck in a loop.
const frame = this.closest(".hm-frame");
if (!frame || frame.hasAttribute("role")) return;
frame.setAttribute("role", "group");
frame.setAttribute("aria-label", this.nextElementSibling.textContent);
frame.tabIndex = -1; // A click on the board then keeps the focus in the frame.

const isTextBox = (element) => element.matches("input[type=text]");
const isForJupyter = ({ key, ctrlKey, metaKey, shiftKey }) =>
  key === "Escape" || (key === "Enter" && (shiftKey || ctrlKey)) || (key === "s" && (ctrlKey || metaKey));

frame.addEventListener("keydown", (event) => {
  if (!isForJupyter(event)) {
    event.stopPropagation();
    const typed = /^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (typed && !isTextBox(event.target)) frame.querySelector("input[type=text]")?.focus();
  } else if (isTextBox(event.target)) {
    // A text box keeps every key to itself. Saving and running should still work from there.
    event.preventDefault();
    frame.focus();
    frame.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}, true);

// ipywidgets can't set ARIA attributes, and a live region must outlast its contents.
const label = () => {
  for (const part of frame.querySelectorAll(".hm-live:not([role])")) part.setAttribute("role", "status");
  for (const key of frame.querySelectorAll(".hm-key")) key.setAttribute("aria-label", key.title);
};
new MutationObserver(label).observe(frame, { childList: true, subtree: true });
label();

// After Shift+Enter, scroll to the whole widget as its parts arrive, until the student does anything.
const justRun = ".jp-Cell:is(.jp-mod-active, :has(+ .jp-mod-active))";
const growth = new ResizeObserver(() => frame.closest(justRun) && frame.scrollIntoView({ block: "nearest" }));
growth.observe(frame);
for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(type, () => growth.disconnect(), { capture: true, once: true });
}
