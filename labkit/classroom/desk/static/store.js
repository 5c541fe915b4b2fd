// The class as this page knows it, and the marks that are on their way to the disk.

const POLL_MS = 2000;
const BUSY_POLL_MS = 400;
const PATIENCE_MS = 8000;

export const desk = {
  lab: null,
  rows: new Map(), // by key
  revision: 0,
  outbox: [], // edits that the server has not yet taken, oldest first
  failure: "", // why it does not take them
  refused: [], // edits that it never will take
  news: {},
  pinned: null, // the attempt on the screen: {student, attempt}
};
export const settings = { hidden: false, order: "question", tab: "results", share: "1/1", group: "" };
Object.assign(settings, JSON.parse(localStorage.getItem("settings")));

const listeners = [];
export const watch = (listener) => listeners.push(listener);
const tell = () => listeners.forEach((listener) => listener());

export function choose(name, value) {
  settings[name] = value;
  localStorage.setItem("settings", JSON.stringify(settings));
}

/** Ask the server. An error is `final` if asking again would not help. */
export async function ask(action, request = {}, patience = 60_000) {
  const body = JSON.stringify({ ...request, hidden: settings.hidden });
  let response, text;
  try {
    const signal = AbortSignal.timeout(patience);
    response = await fetch(`do/${action}`, { method: "POST", body, signal });
    text = await response.text();
  } catch {
    throw new Error("The desk does not answer. If you stopped it, run “labkit mark” again.");
  }
  if (response.status === 403) throw new Error("The desk has been started again. Use its new tab.");
  const reply = text.startsWith("{") ? JSON.parse(text) : { error: text };
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error), { final: response.status === 400 });
}

/** Give a row the marks of one of its attempts: that on the screen, or else the one to mark. */
function turned(row) {
  const find = (name) => row.attempts.find(({ attempt }) => attempt === name);
  const pinned = desk.pinned?.student === row.key && find(desk.pinned.attempt);
  return Object.assign(row, pinned || find(row.toMark));
}

/** Keep an attempt on the screen, although a mark may make another count. With none, let go. */
export function pin(student, attempt) {
  const rows = [desk.pinned?.student, student].map((key) => desk.rows.get(key)).filter(Boolean);
  desk.pinned = student ? { student, attempt } : null;
  rows.forEach(turned);
  if (student) desk.pinned.attempt = desk.rows.get(student).attempt;
}

/** Do something that may change the class, and take in the changes. */
export async function act(action, request = {}, patience = undefined) {
  const [since, hidden] = [desk.revision, settings.hidden];
  const reply = await ask(action, { ...request, since }, patience);
  const { rows, lab, revision, ...news } = reply.news;
  // A reply may have been overtaken, or have been asked for before the names were hidden.
  if (revision >= desk.revision && since <= desk.revision && hidden === settings.hidden) {
    for (const row of rows) desk.rows.set(row.key, turned(row));
    Object.assign(desk, { lab, revision, news });
  }
  tell();
  return reply;
}

export function reload() {
  desk.revision = 0;
  return act("news");
}

/** Give the edits that stand for a field, those on their way included. */
export function editsOf(row, field) {
  let edits = row.marks[field] ?? [];
  for (const edit of desk.outbox) {
    if (edit.student !== row.key || edit.field !== field || !edit.work.startsWith(row.attempt)) continue;
    edits = [...edits.filter(({ id }) => id !== edit.id && !edit.seen.includes(id)), edit];
  }
  return edits;
}

/** Give a field's values: one, which may be empty, or several if markers differ. */
export function valuesOf(row, field) {
  const values = [...new Set(editsOf(row, field).map((edit) => edit.value))];
  return values.length ? values : [""];
}

const drawer = () => `unsaved ${desk.lab.id} `;

/** Save an edit. Until the server has it, the browser keeps it, even if the tab is closed. */
export function save(edit) {
  edit = { ...edit, id: crypto.randomUUID(), time: performance.timeOrigin + performance.now() };
  desk.outbox.push(edit);
  send();
  localStorage.setItem(drawer() + edit.id, JSON.stringify(edit));
  queueMicrotask(tell);
  return edit.id;
}

let sending = false;

async function send() {
  if (sending) return;
  sending = true;
  while (desk.outbox.length) {
    const edit = desk.outbox[0];
    try {
      await act("save", edit, PATIENCE_MS);
    } catch (error) {
      if (!error.final) {
        desk.failure = error.message;
        break;
      }
      desk.refused.push({ ...edit, reason: error.message });
    }
    desk.failure = "";
    desk.outbox.shift();
    localStorage.removeItem(drawer() + edit.id);
  }
  sending = false;
  tell();
}

/** Take over what a tab that was closed, or cut off, could not save. To send it twice is safe. */
function adopt() {
  const kept = Object.keys(localStorage).filter((key) => key.startsWith(drawer()));
  const edits = kept.map((key) => JSON.parse(localStorage[key])).sort((a, b) => a.time - b.time);
  desk.outbox.push(...edits.filter((edit) => !desk.outbox.some(({ id }) => id === edit.id)));
}

async function poll() {
  try {
    adopt();
    if (desk.outbox.length) await send();
    else if (!document.hidden) {
      await act("news", {}, PATIENCE_MS);
      desk.failure = "";
    }
  } catch (error) {
    desk.failure = error.message;
  }
  tell();
  setTimeout(poll, desk.news.doing ? BUSY_POLL_MS : POLL_MS);
}

export async function start() {
  await act("news");
  adopt();
  send();
  setTimeout(poll, POLL_MS);
}
