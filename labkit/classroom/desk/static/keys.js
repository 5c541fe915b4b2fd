// The keyboard of the marking screen. The dialog in index.html lists these keys.

import { commentAt, toggled } from "./bank.js";
import { comment, finish, goBack, points, setComment, stepPart, stepStudent, toPoints } from "./marking.js";
import { $ } from "./page.js";
import { openTab } from "./pieces.js";

const scroll = (pane, pages) => pane.scrollBy(0, 0.8 * pages * pane.clientHeight);

const PROSE_MS = 1000; // Letters that follow each other sooner may be one word.
let word = null; // the letters just pressed: {text, comment before them, time}

function half() {
  if (points.value && !points.problem) points.box.value = Math.min(Math.floor(points.value) + 0.5, points.most);
}

/** Add a reusable comment. A key that has none shows that a comment was begun without Tab. */
function letter(name, key) {
  const text = (word?.text ?? "") + key;
  const before = word?.before ?? comment.box.value;
  if (commentAt(comment.name, name)) {
    word = { text, before, time: performance.now() };
    return setComment(toggled(comment.box.value, commentAt(comment.name, name)));
  }
  word = null;
  comment.box.focus();
  comment.box.value = `${before}\n${text}`.trimStart();
  comment.box.dispatchEvent(new Event("input"));
}

// No key that types a sign leaves this answer, so a slip of the keys can touch no other student.
const ONCE = {
  Enter: finish,
  "+": half,
  "=": half, // the same key, without Shift
  Home: goBack,
  "/": () => openTab(),
  "?": () => $("keys").showModal(),
};
const REPEATING = {
  ArrowLeft: () => stepStudent(-1),
  ArrowRight: () => stepStudent(1),
  ArrowUp: () => stepPart(-1),
  ArrowDown: () => stepPart(1),
  " ": (event) => scroll($("answer"), event.shiftKey ? -1 : 1),
  PageUp: () => scroll($("cells"), -1),
  PageDown: () => scroll($("cells"), 1),
};

/** Name a key. With a layout such as the Ukrainian, a letter goes by its place on the keyboard. */
function nameOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return /^Key/.test(code) && /^\p{L}$/u.test(key) ? code.at(-1).toLowerCase() : key;
}

function inAnotherBox(event) {
  if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
  event.preventDefault();
  if (event.target === comment.box && event.key === "Enter" && points.value) finish();
  else toPoints();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if ($("view-mark").hidden || document.querySelector("dialog[open]")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target === comment.box || target.dataset.field) return inAnotherBox(event);
  // A control that was reached with Tab keeps its own keys.
  if (target.matches("select") || (target !== points.box && target.matches(":focus-visible") && /^(Enter| )$/.test(event.key))) return;
  const name = nameOf(event);
  if (word && (performance.now() - word.time > PROSE_MS || /^(\d|\w{2,})$/.test(name))) word = null;
  const isText = /^(\p{L}|[-'’"(])$/u.test(name) || (word !== null && name === " ");
  if (/^[\d.,]$/.test(name) && target !== points.box) toPoints();
  if (!(name in ONCE || name in REPEATING || isText)) return;
  event.preventDefault();
  if (name in REPEATING && !isText) REPEATING[name](event);
  else if (event.repeat) return; // A key held down must not mark the next student too.
  else if (isText) letter(name, event.key);
  else ONCE[name]();
});

// After a click the keys go on marking, unless the click was to type or to select text.
document.addEventListener("click", ({ target }) => {
  const busy = target.closest("textarea, select, dialog, #checks label") || !getSelection().isCollapsed;
  if (!$("view-mark").hidden && !busy && !document.querySelector("dialog[open]")) toPoints();
});
