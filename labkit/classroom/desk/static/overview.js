// The other three screens: the table of the class, the held cases, and finishing.

import { $, fill, make, say } from "./page.js";
import { answersLeft, everybody, inGroup, isGiven, isMine } from "./route.js";
import { act, ask, choose, desk, settings, valuesOf } from "./store.js";

const MOST_MARKERS = 6;
const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export function drawClass() {
  const { parts, most, maximum } = desk.lab;
  const heading = (title, top) => make("th", {}, title, top ? make("small", {}, `of ${top}`) : "");
  const titles = parts.map((part) => heading(part.title, most[part.field]));
  const headings = [heading("Student"), heading("Tasks"), ...titles, heading("Score", maximum), heading("")];
  $("headings").replaceChildren(make("tr", {}, ...headings));
  const wanted = $("find").value.trim().toLowerCase();
  const rows = everybody().filter((row) => inGroup(row) && row.label.toLowerCase().includes(wanted));
  $("group").replaceChildren(new Option("all groups", ""), ...desk.lab.groups.map((name) => new Option(name, name, false, name === settings.group)));
  $("group").hidden = !desk.lab.groups.length;
  $("students").replaceChildren(...rows.map(line));
}

function line(row) {
  const link = (part, text, className = "") => make("a", { href: `#mark/${row.key}/${part}`, className }, text);
  const marks = desk.lab.parts.map((part, number) => {
    const values = valuesOf(row, part.field);
    const text = values.join(" or ") + (valuesOf(row, part.comment).some(Boolean) ? " ✎" : "");
    const tone = values.length > 1 ? "differs" : isGiven(row, part.field) ? "given" : "";
    return row.checked || text ? link(number, text || "·", `mark ${tone}`) : "";
  });
  const score = make(row.final ? "b" : "span", { className: row.final ? "" : "soft" }, row.score);
  const held = row.cases ? make("a", { href: "#held" }, row.status === "graded" ? "held" : row.status) : row.status === "exempt" && "exempt";
  const feedback = row.final && !settings.hidden && !desk.news.behind;
  const page = feedback ? make("a", { href: `feedback-${row.key}.html`, target: "_blank" }, "feedback") : "";
  const name = link(0, make("span", {}, make("bdi", {}, row.label), make("span", { className: "soft" }, row.group && ` ${row.group}`)));
  const cells = [name, row.tasks, ...marks, score, held || page];
  return make("tr", { className: isMine(row) ? "" : "theirs" }, ...cells.map((cell) => make("td", {}, cell)));
}

let casesShown = "";

export async function drawCases() {
  const { html } = await ask("cases");
  if (html !== casesShown) $("cases").innerHTML = casesShown = html;
}

/** Tell the marker of an error, next to what they did. */
function orComplain(promise, place) {
  return promise.catch((error) => {
    place.querySelector(".wrong")?.remove();
    place.append(make("p", { className: "wrong" }, error.message));
  });
}

$("cases").onclick = ({ target, detail }) => {
  const card = target.closest("[data-case]");
  if (detail > 1) return; // The second half of a double click would land on the next case.
  if ("run" in target.dataset) orComplain(act("check"), card);
  if (!target.dataset.choice) return;
  const choice = target.dataset.choice === "selected" ? card.querySelector("select").value : target.dataset.choice;
  orComplain(act("settle", { case: card.dataset.case, choice: Number(choice) }), card);
};

$("cases").addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.dataset.file || target.lastChild.hasChildNodes()) return;
    const request = { case: target.closest("[data-case]").dataset.case, file: Number(target.dataset.file) };
    orComplain(ask("file", request).then(({ html }) => (target.lastChild.innerHTML = html)), target);
  },
  true,
);

export async function drawFinish() {
  const [left, { held, behind, doing }] = [answersLeft(), desk.news];
  const final = everybody().filter((row) => row.final).length;
  const mine = everybody().every(isMine) ? "" : " in your share";
  const marking = left ? `Still to mark${mine}: ${count(left, "answer")}.` : `Every answer${mine} is marked.`;
  const cases = held ? ` Held: ${count(held, "case")}.` : "";
  say($("standing"), `${marking}${cases} Final scores: ${final} of ${desk.rows.size}.`);
  say($("freshness"), doing ? `${doing}…` : behind ? "They lack your newest marks." : "✓ They are up to date.");
  $("freshness").className = doing ? "soft" : behind ? "behind" : "good";
  $("publish").disabled = Boolean(doing);
  fill((await ask("outcome")).html);
}

$("publish").onclick = () => orComplain(act("publish"), $("published"));
$("merge").onsubmit = (event) => {
  event.preventDefault();
  say($("merged"), "");
  const merging = act("merge", { path: $("other").value }).then(({ merged }) => {
    const differ = everybody().filter((row) => row.status === "conflict").length;
    const conflicts = make("a", { href: "#held" }, `You differ on ${count(differ, "student")}.`);
    $("merged").append(`New entries: ${merged}. `, differ ? conflicts : "There is no conflict.");
  });
  orComplain(merging, $("merged"));
};

$("share").append(new Option("everybody", "1/1"));
for (let shares = 2; shares <= MOST_MARKERS; shares++) {
  for (let share = 1; share <= shares; share++) $("share").append(new Option(`share ${share} of ${shares}`, `${share}/${shares}`));
}
$("share").value = settings.share;
$("share").onchange = () => {
  choose("share", $("share").value);
  drawClass();
};
$("group").onchange = () => {
  choose("group", $("group").value);
  drawClass();
};
$("find").oninput = drawClass;
