// A box for one of a student's marks. It saves itself, and remembers which edits it has shown.

import { desk, editsOf, save, valuesOf } from "./store.js";

const PAUSE_MS = 700;

export class Field {
  constructor(box) {
    this.box = box;
    box.addEventListener("input", () => {
      box.setAttribute("aria-invalid", this.problem !== "");
      clearTimeout(this.timer);
      // A number waits for Enter, or for the cursor to leave: 1 may be on its way to 12.
      if (box.value && box.tagName === "TEXTAREA") this.timer = setTimeout(() => this.commit(), PAUSE_MS);
    });
    box.addEventListener("blur", () => this.commit());
  }

  bind(student, name) {
    clearTimeout(this.timer);
    Object.assign(this, { student, name, work: desk.rows.get(student).work });
    this.show();
    this.box.value = this.shown;
    this.box.setAttribute("aria-invalid", false);
  }

  show() {
    const row = desk.rows.get(this.student);
    const values = valuesOf(row, this.name);
    this.shown = values.length > 1 ? "" : values[0];
    this.seen = editsOf(row, this.name).map((edit) => edit.id);
  }

  /** Follow a change made elsewhere, unless something has been typed over the old value. */
  refresh() {
    if (!this.student || this.value !== this.shown) return;
    const before = this.shown;
    this.show();
    if (this.shown === before) return;
    this.box.value = this.shown;
    if (this.isNumber && this.box === document.activeElement) this.box.select();
  }

  get isUnsaved() {
    return Boolean(this.student) && this.value !== this.shown;
  }

  get most() {
    return desk.lab.most[this.name];
  }

  get isNumber() {
    return this.most != null;
  }

  /** What is typed, spelled as the server spells it. */
  get value() {
    const text = this.box.value.trim();
    if (!this.isNumber || !/^(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return text;
    return String(Math.round(100 * text.replace(",", ".")) / 100);
  }

  get problem() {
    const fits = !this.isNumber || (/^[\d.]*$/.test(this.value) && this.value <= this.most);
    return fits ? "" : `Not saved: give a number from 0 to ${this.most}.`;
  }

  /** Save what is typed, and tell whether it could be. */
  commit() {
    clearTimeout(this.timer);
    if (!this.student) return true;
    if (this.problem) return false;
    if (this.isUnsaved) this.put(this.value);
    return true;
  }

  put(value) {
    const { student, name: field, work, seen } = this;
    if (value !== this.value) this.box.value = value;
    this.box.setAttribute("aria-invalid", false);
    this.shown = value;
    this.seen = [save({ student, field, value, work, seen })];
  }
}
