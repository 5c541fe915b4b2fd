// The answer and the notebook on the screen. The next ones are fetched while these are read.

import { $, fill, make } from "./page.js";
import { ask, choose, desk, settings } from "./store.js";

const KEPT = 12;
const RETRY_MS = 2000;
const TABS = ["results", "code", "checks"];
const fetched = new Map();
const showing = { answer: "", work: "" };

/** Name a piece by all that it depends on. */
function nameOf(kind, { student, part }) {
  const question = kind === "answer" ? desk.lab.parts[part].name : "";
  const { result, attempt, attempts } = desk.rows.get(student);
  const compared = attempts.length;
  return JSON.stringify({ kind, student, question, result, attempt, compared, hidden: settings.hidden });
}

function get(name) {
  if (!fetched.has(name)) {
    const request = JSON.parse(name);
    fetched.set(name, ask(request.kind, request));
    fetched.get(name).catch(() => fetched.delete(name));
    if (fetched.size > KEPT) fetched.delete(fetched.keys().next().value);
  }
  return fetched.get(name);
}

export function fetchAhead(place) {
  for (const kind in showing) get(nameOf(kind, place));
}

export const isShowing = (place) => showing.answer === nameOf("answer", place);

/** Show a place's pieces. `withWork` is called when the boxes for the tasks' points are new. */
export async function show(place, withWork) {
  await Promise.all([
    load("answer", place, ["answer"], () => $("answer").scrollTo(0, 0)),
    load("work", place, ["cells", "checks"], withWork),
  ]);
  if (isShowing(place)) scrollToAnswer();
}

async function load(kind, place, panes, then) {
  const name = nameOf(kind, place);
  if (showing[kind] === name) return;
  showing[kind] = name;
  // One student's work must never stand under another's name, even for a moment.
  for (const pane of panes) $(pane).replaceChildren();
  while (showing[kind] === name) {
    try {
      const { html } = await get(name);
      if (showing[kind] !== name) return;
      fill(html);
      return then();
    } catch (error) {
      const notice = make("p", { className: "notice" }, `This cannot be shown. ${error.message}`);
      if (showing[kind] === name) $(panes[0]).replaceChildren(notice);
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}

/** Begin at the last figure above the answer, or else the last output: that is what it is about. */
async function scrollToAnswer() {
  const answer = Number($("answer").querySelector(".written")?.dataset.cell) || Infinity;
  const above = [...$("cells").querySelectorAll(".shows")].filter((cell) => cell.dataset.cell < answer);
  const cell = above.findLast((each) => each.querySelector(".nb-figure")) ?? above.at(-1);
  await Promise.allSettled([...$("cells").querySelectorAll("img")].map((image) => image.decode()));
  if (cell?.isConnected) scrollTo(cell);
}

function scrollTo(cell) {
  $("cells").scrollTop = cell.offsetTop - ($("cells").querySelector(".flags")?.offsetHeight ?? 0) - 12;
}

export function openTab(tab = TABS[(TABS.indexOf(settings.tab) + 1) % TABS.length]) {
  choose("tab", tab);
  $("work").dataset.tab = tab;
  for (const button of $("tabs").children) button.setAttribute("aria-pressed", button.dataset.tab === tab);
  scrollToAnswer();
}

$("tabs").onclick = ({ target }) => target.closest("button") && openTab(target.closest("button").dataset.tab);
$("cells").onclick = ({ target }) => {
  if (target.dataset.go) scrollTo($("cells").querySelector(`[data-cell="${target.dataset.go}"]`));
};
$("view-mark").addEventListener("click", ({ target }) => {
  if (target.tagName !== "IMG") return;
  const large = make("dialog", { className: "picture" }, make("img", { src: target.src, alt: target.alt }));
  large.onclick = () => large.close();
  large.onclose = () => large.remove();
  document.body.append(large);
  large.showModal();
});
openTab(settings.tab);
