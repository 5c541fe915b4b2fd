// An explorer in the browser. The controls are the browser's own, so keys and screen readers work.
//
// We send {ticket, moves: {name: position or typed text}, stops}, or {ticket} alone for the next
// refinement. The kernel answers each by setting `picture` and `state`, with that ticket.
// `stops` is the number of interrupts that we had heard of when the reader moved.
// Once the controls have come to rest we send {resting: true}, and the kernel renews the still.

const PATIENCE = 3000; // milliseconds, after which an answer may have been lost to an interrupt
const REST = 700; // milliseconds without a move
const STEPS = (columns) => ({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns });
const HEADLINES = {
  rough: "A first, rough result. Still computing…",
  stopped: "Stopped. There is no result for these settings.",
  failed: "These settings could not be drawn.",
};

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function row(label, ...inputs) {
  const name = make("span", { "aria-hidden": true }, label);
  inputs[0].setAttribute("aria-label", label);
  return make("div", { class: "labkit-control" }, name, ...inputs);
}

// Each kind of control returns its `element`, and `show`, which sets it to the kernel's state.

function list({ label, texts }, move) {
  const input = make("select", {}, ...texts.map((text) => make("option", {}, text)));
  input.onchange = () => move(input.selectedIndex);
  return { element: row(label, input), show: ({ position }) => (input.selectedIndex = position) };
}

function box({ label }, move) {
  const input = make("input", { type: "checkbox" });
  input.onchange = () => move(Number(input.checked));
  const element = make("label", { class: "labkit-control" }, make("span", {}, label), input);
  return { element, show: ({ position }) => (input.checked = position === 1) };
}

function slider({ label, texts, typed, interval }, move, ready) {
  const input = make("input", { type: "range", max: texts.length - 1 });
  const field = make("input", { type: "text", "aria-label": `${label}: type a number` });
  const readout = typed ? field : make("span", { "aria-hidden": true });
  readout.style.minWidth = `${Math.max(...texts.map((text) => text.length)) + 1}ch`;
  let typing = false;
  const show = ({ position, text }) => {
    input.value = position;
    input.setAttribute("aria-valuetext", text);
    if (!typing) readout[typed ? "value" : "textContent"] = text;
  };
  const go = (position) => {
    show({ position, text: texts[position] });
    move(position);
  };
  const enter = () => {
    if (typing) move(field.value);
    typing = false;
  };
  input.oninput = () => go(input.valueAsNumber);
  field.oninput = () => (typing = true);
  field.onfocus = () => field.select();
  field.onblur = enter;
  field.addEventListener("keydown", (event) => event.key === "Enter" && enter());
  const extras = interval ? [playButton(input, go, interval, ready)] : [];
  return { element: row(label, input, readout, ...extras), show };
}

function playButton(input, go, interval, ready) {
  const button = make("button");
  const atEnd = () => input.value === input.max;
  let timer = null;
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(step, interval) : null;
    button.textContent = playing ? "Pause" : "▶\uFE0E Play";
  };
  const step = () => {
    const status = ready();
    if (atEnd() || !button.isConnected || ["stopped", "failed"].includes(status)) setPlaying(false);
    else if (status === "done") go(input.valueAsNumber + 1);
  };
  button.onclick = () => {
    if (!timer) go(atEnd() ? 0 : input.valueAsNumber + 1);
    setPlaying(!timer);
  };
  setPlaying(false);
  return button;
}

function cells({ label, size, columns, digits, names, presets }, move) {
  let bits = [];
  const place = (n) =>
    size > columns ? `Row ${Math.floor(n / columns) + 1}, column ${(n % columns) + 1}` : `Cell ${n + 1}`;
  const buttons = Array.from({ length: size }, (_, n) =>
    names ? make("button", {}, names[n]) : make("button", { "aria-label": place(n) }),
  );
  const show = ({ position }) => {
    bits = position;
    buttons.forEach((button, n) => {
      button.setAttribute("aria-pressed", bits[n] === 1);
      if (digits && !names) button.textContent = bits[n];
    });
  };
  const go = (position) => {
    show({ position });
    move(position);
  };
  oneTabStop(buttons);
  buttons.forEach((button, n) => {
    button.onclick = () => go(bits.map((bit, other) => (other === n ? 1 - bit : bit)));
    button.onkeydown = (event) => {
      const step = STEPS(columns)[event.key];
      if (!step) return;
      event.preventDefault();
      buttons[n + step]?.focus();
    };
  });
  const grid = make("div", { class: names ? "labkit-tiles" : "labkit-cells" }, ...buttons);
  grid.style.setProperty("--columns", columns);
  const shelf = make("div", { class: "labkit-presets" });
  for (const [name, preset] of presets) {
    shelf.appendChild(make("button", {}, name)).onclick = () => go(preset);
  }
  const attributes = { class: "labkit-grid", role: "group", "aria-label": label };
  return { element: make("div", attributes, make("div", {}, label), grid, shelf), show };
}

function route({ label, names, places }, move) {
  let picked = [];
  const spots = places.map(([x, y]) => [5 + 90 * x, 95 - 90 * y]); // percent from the top left
  const buttons = names.map((name) => make("button", {}, name));
  const map = make("div", { class: "labkit-map" });
  map.innerHTML = '<svg viewBox="0 0 100 100" aria-hidden="true"><polyline/></svg>';
  const sofar = make("div", { class: "labkit-route" });
  const show = ({ position }) => {
    picked = position;
    const stops = picked.length === names.length ? [...picked, picked[0]] : picked;
    map.querySelector("polyline").setAttribute("points", stops.map((n) => spots[n]).join(" "));
    sofar.textContent = stops.map((n) => names[n]).join(" ");
    buttons.forEach((button, n) => {
      button.setAttribute("aria-pressed", picked.includes(n));
      button.classList.toggle("labkit-last", n === stops.at(-1));
    });
  };
  const go = (position) => {
    show({ position });
    move(position);
  };
  const undo = () => go(picked.slice(0, -1));
  // An arrow goes to the next point along its axis, so every point can be reached.
  const beside = (n, axis, way) => {
    const order = [...spots.keys()].sort((a, b) => spots[a][axis] - spots[b][axis]);
    return buttons[order[order.indexOf(n) + way]];
  };
  const arrows = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
  buttons.forEach((button, n) => {
    [button.style.left, button.style.top] = spots[n].map((share) => `${share}%`);
    button.onclick = () => go(picked.includes(n) ? picked.filter((m) => m !== n) : [...picked, n]);
    button.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const typed = buttons[names.indexOf(event.key.toUpperCase())];
      if (arrows[event.key]) beside(n, ...arrows[event.key])?.focus();
      else if (event.key === "Backspace") undo();
      else if (typed) [typed.focus(), typed.click()];
      else return;
      event.preventDefault();
    };
  });
  oneTabStop(buttons);
  map.append(...buttons);
  const shelf = make("div", { class: "labkit-presets" });
  shelf.appendChild(make("button", {}, "Undo")).onclick = undo;
  shelf.appendChild(make("button", {}, "Start again")).onclick = () => go([]);
  const attributes = { class: "labkit-grid", role: "group", "aria-label": label };
  return { element: make("div", attributes, make("div", {}, label), map, sofar, shelf), show };
}

// A group of buttons is one stop for Tab, and the arrows move within it.
function oneTabStop(buttons) {
  buttons.forEach((button, n) => {
    button.tabIndex = n ? -1 : 0;
    button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
  });
}

// JupyterLab would take `x` to cut the cell, and the arrows to leave it. It may keep Ctrl+S,
// Shift+Enter and Escape.
function keepKeys(event) {
  const runs = event.key === "Enter" && (event.shiftKey || event.altKey);
  if (!(event.ctrlKey || event.metaKey || runs || event.key === "Escape")) event.stopPropagation();
}

// film.js adds to these two. An addition gets (model, root), and returns a function that ends it.
const KINDS = { list, box, slider, cells, route };
const ADDITIONS = [];

function render({ model, el }) {
  const plan = model.get("plan");
  const picture = make("img", { alt: plan.alt, width: plan.width });
  const [headline, caption, note] = [make("b"), make("span"), make("div", { role: "alert" })];
  const again = make("button", { class: "labkit-again" }, "Compute it again");
  const status = make("div", { role: "status" }, headline, " ", caption, " ", again);

  const prefix = Math.random();
  let sent = 0;
  let held = null; // the newest moves, while the kernel is busy with earlier ones
  let moving = null; // the ticket of those earlier ones
  let sentAt = 0;
  let resting = null;
  const refining = new Set();
  const fallAsleep = () => root.remove(); // which brings back the still
  const send = (request) => {
    const ticket = `${prefix}/${++sent}`;
    try {
      model.send({ ticket, ...request });
    } catch {
      fallAsleep(); // the kernel has died, or was shut down
    }
    return ticket;
  };
  const sendMoves = () => {
    [moving, held, sentAt] = [send(held), null, performance.now()];
    refining.clear();
    root.setAttribute("aria-busy", true);
  };
  const move = (moves) => {
    held = { moves: { ...held?.moves, ...moves }, stops: model.get("state").stops };
    note.textContent = "";
    clearTimeout(resting);
    if (!moving || performance.now() - sentAt > PATIENCE) sendMoves();
  };
  const ready = () => (moving || root.dataset.rolling ? "busy" : model.get("state").status);
  again.onclick = () => move({});

  const controls = plan.controls.map((control) => ({
    name: control.name,
    ...KINDS[control.kind](control, (to) => move({ [control.name]: to }), ready),
  }));
  const knobs = make("div", { class: "labkit-controls" }, ...controls.map((one) => one.element));
  const frame = make("div", { class: "labkit-frame" }, picture);
  const hideStill = make("style", {}, `.${plan.still} {display: none}`);
  const root = make("div", { class: "labkit-explorer" }, hideStill, knobs, note, frame, status);
  root.onkeydown = keepKeys;

  const showPicture = () => {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([model.get("picture")], { type: "image/jpeg" }));
  };
  const showState = () => {
    const state = model.get("state");
    root.dataset.status = state.status;
    headline.textContent = HEADLINES[state.status] ?? "";
    caption.textContent = state.caption;
    if (state.note) note.textContent = state.note;
    refining.delete(state.ticket);
    if (state.ticket === moving) moving = null;
    if (moving) return;
    if (held) return sendMoves();
    root.setAttribute("aria-busy", false);
    for (const control of controls) control.show(state.controls[control.name]);
    // With a second request waiting, the kernel never idles, which is when it ignores Stop.
    while (state.status === "rough" && refining.size < 2) refining.add(send({}));
    clearTimeout(resting);
    if (sent && state.status === "done") resting = setTimeout(send, REST, { resting: true });
  };
  model.on("change:picture", showPicture);
  model.on("change:state", showState);
  model.on("comm_live_update", fallAsleep); // the kernel is restarting
  showPicture();
  showState();
  el.append(root);
  const endings = ADDITIONS.map((add) => add(model, root));
  return () => {
    for (const end of endings) end();
    clearTimeout(resting);
    URL.revokeObjectURL(picture.src);
  };
}

export default { render };
