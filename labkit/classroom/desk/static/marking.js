// The marking screen: one answer, its points and its comment.

import * as bank from "./bank.js";
import { Field } from "./field.js";
import { $, make, say } from "./page.js";
import * as pieces from "./pieces.js";
import { everybody, isDone, isGiven, isMine, nextUnmarked, pile } from "./route.js";
import { choose, desk, editsOf, pin, save, settings, valuesOf } from "./store.js";

export const points = new Field($("points"));
export const comment = new Field($("comment"));
let overrides = []; // the boxes for tasks and the total
let here = null; // {student, part}
let left = null; // the place before this one
let drawn = ""; // what the notices were drawn from

const row = () => desk.rows.get(here.student);
const part = () => desk.lab.parts[here.part];

export const isTyping = () => [points, comment, ...overrides].some((field) => field.isUnsaved);

/** Save all that is typed. If something cannot be, put the cursor there and give false. */
export function commit() {
  const wrong = [points, comment, ...overrides].filter((field) => !field.commit());
  if (wrong.length) {
    if (wrong[0] !== points) pieces.openTab("checks");
    wrong[0].box.focus();
    wrong[0].box.select();
    say($("last"), wrong[0].problem);
  }
  $("last").classList.toggle("wrong", wrong.length > 0);
  return !wrong.length;
}

export function open(student, number) {
  if (commit()) pin();
  const first = (here && isMine(row()) ? here : null) ?? nextUnmarked() ?? { student: (pile()[0] ?? everybody()[0]).key, part: 0 };
  const unmarked = desk.rows.has(student) ? desk.lab.parts.findIndex((each) => !isDone(desk.rows.get(student), each)) : -1;
  const part = desk.lab.parts[number] ? Number(number) : unmarked < 0 ? first.part : unmarked;
  go({ student: desk.rows.has(student) ? student : first.student, part });
}

function go(place, attempt = desk.pinned?.student === place.student ? desk.pinned.attempt : null) {
  if (!commit()) return;
  const moves = here?.student !== place.student || here.part !== place.part;
  if (here && moves) {
    const given = points.value ? `${points.value} / ${points.most}` : "no points yet";
    say($("last"), `Before: ${row().label}, ${part().title}, ${given}. Home goes back.`);
    left = here;
  }
  pin(place.student, attempt);
  const shown = desk.rows.get(place.student);
  overrides = overrides.filter(({ student, work }) => student === shown.key && work.startsWith(shown.attempt));
  here = place;
  history.replaceState(null, "", `#mark/${here.student}/${here.part}`);
  points.bind(here.student, part().field);
  comment.bind(here.student, part().comment);
  bank.gather(comment.name);
  drawBank();
  draw();
  if (moves || document.activeElement !== comment.box) toPoints();
  pieces.show(here, bindOverrides);
  const next = nextUnmarked(here);
  if (next) pieces.fetchAhead(next);
}

function bindOverrides() {
  overrides = [...$("checks").querySelectorAll("[data-field]")].map((box) => new Field(box));
  for (const field of overrides) field.bind(here.student, field.box.dataset.field);
}

export function toPoints() {
  $("points").focus();
  $("points").select();
}

/** Save this answer's mark, and go to the next that has none. */
export function finish() {
  if (!commit()) return;
  const next = nextUnmarked(here);
  if (next) go(next);
  else location.hash = "finish";
}

export function stepStudent(step) {
  const rows = everybody().filter((each) => each === row() || (each.checked && isMine(each)));
  go({ ...here, student: rows.at((rows.indexOf(row()) + step) % rows.length).key });
}

export function stepPart(step) {
  const count = desk.lab.parts.length;
  go({ ...here, part: (here.part + step + count) % count });
}

export const goBack = () => left && go(left);

export function setComment(text) {
  comment.put(text);
  drawBank();
}

function drawBank() {
  bank.draw(comment.name, comment.box.value, document.activeElement === comment.box, setComment);
}

/** Follow the class. If this student's work has been replaced, show the new work. */
export function refresh() {
  if (!here) return;
  if (!desk.pinned) return go(here);
  if (!pieces.isShowing(here) && !points.problem) return go(here);
  const before = comment.box.value;
  for (const field of [points, comment, ...overrides]) field.refresh();
  if (comment.box.value !== before) drawBank();
  draw();
}

function draw() {
  const [rows, { score, final, label }] = [pile(), row()];
  const place = rows.indexOf(row()) + 1;
  const share = settings.share === "1/1" ? "" : ` in share ${settings.share}`;
  say($("student"), label);
  say($("place"), place ? `${place} of ${rows.length}${share}` : "");
  say($("most"), `/ ${points.most}`);
  say($("score"), score && `${score} / ${desk.lab.maximum}${final ? "" : " so far"}`);
  desk.lab.parts.forEach((each, number) => drawPart(each, number, rows));
  const state = JSON.stringify([here, row(), desk.outbox.length]);
  if (state === drawn) return;
  drawn = state;
  $("attempts").replaceChildren(...(row().attempts[1] ? row().attempts.map(attemptChip) : []));
  $("remarks").replaceChildren(...notices());
  $("rivals").replaceChildren(...[points, comment].flatMap(rivals));
}

function drawPart(each, number, rows) {
  const chip = $("parts").children[number] ?? $("parts").appendChild(newChip(number));
  const done = rows.filter((other) => isDone(other, each)).length;
  const own = `${valuesOf(row(), each.field).join(" or ") || "–"} / ${desk.lab.most[each.field]}`;
  const [title, count, bar] = chip.children;
  say(title, each.title);
  say(count, settings.order === "student" ? own : `${done} of ${rows.length}`);
  bar.value = done / (rows.length || 1);
  chip.title = each.title;
  chip.setAttribute("aria-pressed", number === here.part);
}

function newChip(number) {
  const onclick = () => go({ ...here, part: number });
  return make("button", { onclick }, make("b"), make("span", { className: "soft" }), make("progress"));
}

function attemptChip({ attempt, outcome, briefly }, place) {
  const chip = make("button", { title: outcome, onclick: () => go(here, attempt) }, make("b", {}, `Attempt ${place + 1}: `), briefly);
  chip.setAttribute("aria-pressed", attempt === row().attempt);
  return chip;
}

function notices() {
  const notice = (...content) => make("p", { className: "notice" }, ...content);
  const { key, remarks, cases, work } = row();
  const found = [];
  if (remarks) found.push(notice(remarks, " ", cases ? make("a", { href: "#held" }, "Settle it") : ""));
  if (desk.lab.tasksOnly) found.push(notice("Only the tasks count in this class. Points here are kept, but not counted."));
  if (points.name.startsWith("answer") && isGiven(row(), "report")) {
    const seen = editsOf(row(), "report").map((edit) => edit.id);
    const onclick = () => save({ student: key, field: "report", value: "", work, seen });
    const whole = `The whole report has ${valuesOf(row(), "report").join(" or ")} points, which count instead. `;
    found.push(notice(whole, make("button", { className: "link", onclick }, "Clear them")));
  }
  return found;
}

/** Show both sides of a conflict, each as a button that settles it. */
function rivals(field) {
  const [edits, values] = [editsOf(row(), field.name), valuesOf(row(), field.name)];
  if (values.length < 2) return [];
  const button = (label, value) => {
    const onclick = () => {
      field.seen = edits.map((edit) => edit.id);
      field.put(value);
      toPoints();
    };
    return make("button", { onclick }, label);
  };
  const buttons = edits.map(({ value, by }) => button(`${value || "nothing"} (${by ?? "you"})`, value));
  if (!field.isNumber) buttons.push(button("Keep both", values.join("\n").trim()));
  const text = field.isNumber ? "Two marks were given. Choose:" : "Two comments were given. Choose:";
  return [make("p", { className: "notice choices" }, text, ...buttons)];
}

$("next").onclick = finish;
$("back").onclick = () => stepStudent(-1);
$("on").onclick = () => stepStudent(1);
$("order").value = settings.order;
$("order").onchange = () => {
  choose("order", $("order").value);
  go(here);
};
$("comment").addEventListener("input", drawBank);
$("comment").addEventListener("blur", drawBank);
$("points").addEventListener("input", () => {
  say($("last"), points.problem);
  $("last").classList.toggle("wrong", points.problem !== "");
});
