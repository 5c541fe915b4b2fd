// Starts the page, switches between its screens, and says whether the marks are safe.

import "./keys.js";
import * as marking from "./marking.js";
import { drawCases, drawClass, drawFinish } from "./overview.js";
import { $, make, say } from "./page.js";
import { choose, desk, pin, reload, settings, start, watch } from "./store.js";

const SCREENS = { mark: marking.refresh, class: drawClass, held: drawCases, finish: drawFinish };
let screen = "";
let drawn = ""; // what the screen was drawn from
let alarmed = "";

function navigate() {
  const [wanted, ...place] = location.hash.slice(1).split("/");
  screen = Object.hasOwn(SCREENS, wanted) ? wanted : "mark";
  for (const name in SCREENS) {
    $(`view-${name}`).hidden = name !== screen;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === screen ? "page" : null;
  }
  drawn = "";
  if (screen === "mark") marking.open(...place);
  else if (marking.commit()) pin();
  draw();
}

async function draw() {
  if (!screen) return;
  const { held, doing, trouble, failure } = desk.news;
  say($("title"), desk.lab.title);
  say($("held-count"), held ? String(held) : "");
  say($("doing"), doing && `${doing}…`);
  say($("trouble"), `marks.csv is not being read. ${trouble}`);
  $("trouble").hidden = !trouble;
  if ($("failure").firstChild.textContent !== failure) $("failure").hidden = !failure;
  say($("failure").firstChild, failure);
  drawSafety();
  const state = JSON.stringify([desk.revision, desk.news, desk.outbox.length, desk.rows.values().next().value.label]);
  if (state === drawn) return;
  drawn = state;
  try {
    await SCREENS[screen]();
  } catch (error) {
    drawn = ""; // The next news tries again.
    console.warn(error);
  }
}

function drawSafety() {
  const { outbox, refused, failure } = desk;
  const unsaved = refused.length + (failure ? outbox.length : 0);
  const busy = outbox.length ? "Saving…" : marking.isTyping() ? "Not saved yet" : "";
  say($("saving"), unsaved ? `✗ ${unsaved} not saved` : busy || "✓ All saved");
  $("saving").className = unsaved ? "wrong" : busy ? "soft" : "good";
  document.title = `${unsaved ? "NOT SAVED · " : ""}${desk.lab.title} · Marking desk`;
  const state = JSON.stringify([failure, unsaved]);
  if (state === alarmed) return;
  alarmed = state;
  const entry = (edit) => `${desk.rows.get(edit.student)?.label}, ${edit.field}: ${edit.value || "(cleared)"}`;
  const lines = refused.map((edit) => make("p", {}, make("b", {}, "Not saved. "), `${entry(edit)}. ${edit.reason}`));
  if (refused.length) {
    const onclick = () => refused.splice(0) && drawSafety();
    lines.push(make("button", { onclick }, "I have seen this"));
  }
  if (failure) lines.push(make("p", {}, make("b", {}, outbox.length ? "Not saved. " : ""), failure));
  if (failure && outbox.length) {
    lines.push(make("p", {}, `This browser keeps these, and tries again: ${outbox.map(entry).join("; ")}.`));
  }
  $("alarm").replaceChildren(...lines);
  $("alarm").hidden = !lines.length;
}

$("failure").lastChild.onclick = () => ($("failure").hidden = true);
$("help").onclick = () => $("keys").showModal();
$("hidden").checked = settings.hidden;
$("hidden").onchange = () => {
  choose("hidden", $("hidden").checked);
  say($("last"), "");
  drawn = alarmed = "";
  reload();
};
for (const name of ["input", "keyup"]) addEventListener(name, () => desk.lab && drawSafety());
addEventListener("hashchange", navigate);
addEventListener("beforeunload", (event) => {
  const typed = marking.commit();
  if (!typed || desk.refused.length || desk.outbox.length) event.preventDefault();
});

watch(draw);
start().then(navigate, (error) => {
  say($("alarm"), `${error.message} Then load this page again.`);
  $("alarm").hidden = false;
});
