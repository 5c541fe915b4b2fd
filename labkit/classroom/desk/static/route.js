// Which answers are this marker's, which are done, and which comes next.

import { desk, editsOf, settings } from "./store.js";

export function everybody() {
  const order = settings.hidden ? "number" : "place";
  return [...desk.rows.values()].sort((one, other) => one[order] - other[order]);
}

/** The group that this browser chose for another class hides nobody. */
export const inGroup = (row) => row.group === settings.group || !settings.group || !desk.lab.groups.includes(settings.group);

/** Shares go by the place in the roster, so they are the same in every copy of the folder. */
export function isMine(row) {
  const [share, shares] = settings.share.split("/");
  return inGroup(row) && row.place % shares === share - 1;
}

export const pile = () => everybody().filter((row) => row.checked && isMine(row));

export function isGiven(row, field) {
  return editsOf(row, field).some((edit) => edit.value);
}

/** A mark for the whole report, a total or an exemption leaves nothing to do for a question. */
export function isDone(row, part) {
  const whole = part.field !== "defence" && isGiven(row, "report");
  return !desk.lab.most[part.field] || row.settled || whole || isGiven(row, part.field);
}

export function answersLeft() {
  const left = (row) => desk.lab.parts.filter((part) => !isDone(row, part)).length;
  return pile().reduce((sum, row) => sum + left(row), 0);
}

/** Find the first unmarked answer after `here`, going round. Without `here`, the very first. */
export function nextUnmarked(here) {
  const [rows, parts] = [everybody(), desk.lab.parts];
  const [count, byStudent] = [rows.length * parts.length, settings.order === "student"];
  const row = rows.findIndex(({ key }) => key === here?.student);
  const open = (place, part) => {
    const it = rows[place % rows.length];
    const found = it.checked && isMine(it) && !isDone(it, parts[part % parts.length]);
    return found && { student: it.key, part: part % parts.length };
  };
  // The present question, or the present student, is finished before the next is begun.
  const inner = byStudent ? parts.length : rows.length;
  for (let step = 0; step < count; step++) {
    const [round, along] = [Math.floor(step / inner), step % inner];
    const from = here && !round ? (byStudent ? here.part : row) + 1 : 0;
    const found = byStudent
      ? open(Math.max(row, 0) + round, from + along)
      : open(from + along, (here?.part ?? 0) + round);
    if (found && !(found.student === here?.student && found.part === here.part)) return found;
  }
  return null;
}
