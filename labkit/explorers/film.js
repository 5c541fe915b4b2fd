
// A film: marks that move on a canvas over the explorer's picture. This file is appended to
// view.js. Each `state` has a `film`, which film.py describes.

const SPEEDS = { "Half speed": 0.5, "Usual speed": 1, "Twice as fast": 2, "4 times as fast": 4 };
const LINGER = 400; // milliseconds for which the end of a scene stays, before a play control goes on

function floats(view) {
  return new Float32Array(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
}

// A table has a row for each step. This gives its row at `moment`, between two steps if need be.
function rowAt(table, width, moment) {
  const last = table.length / width - 1;
  const step = Math.floor(moment * last);
  const [share, here, next] = [moment * last - step, step * width, Math.min(step + 1, last) * width];
  return table.slice(here, here + width).map((value, n) => value + share * (table[next + n] - value));
}

function toPixels({ box: [left, top, width, height], limits: [x0, x1, y0, y1] }) {
  return (x, y) => [left + ((x - x0) / (x1 - x0)) * width, top + ((y1 - y) / (y1 - y0)) * height];
}

function paint(pen, marks, moment) {
  const { things, outline, places } = marks;
  const [now, turns] = [places, marks.turns].map((table) => rowAt(table, 2 * things, moment));
  const opacity = rowAt(marks.opacity, things, moment);
  const pixel = toPixels(marks.panel);
  pen.save();
  pen.beginPath();
  pen.rect(...marks.panel.box);
  pen.clip();
  Object.assign(pen, { fillStyle: marks.colour, strokeStyle: marks.colour, lineWidth: marks.width });
  pen.lineCap = pen.lineJoin = "round";
  for (let n = 0; n < things; n++) {
    const [x, y, cos, sin] = [now[2 * n], now[2 * n + 1], turns[2 * n], turns[2 * n + 1]];
    pen.globalAlpha = opacity[n];
    pen.beginPath();
    if (outline) {
      for (const [u, v] of outline) pen.lineTo(...pixel(x + u * cos - v * sin, y + u * sin + v * cos));
    } else {
      const end = moment * (places.length - 2 * things) + 2 * n;
      for (let at = 2 * n; at <= end; at += 2 * things) pen.lineTo(...pixel(places[at], places[at + 1]));
      pen.lineTo(...pixel(x, y));
    }
    marks.width ? pen.stroke() : pen.fill();
  }
  pen.restore();
}

function projector(model, root) {
  const screen = make("canvas", { class: "labkit-screen", "aria-hidden": true });
  const button = make("button");
  const clock = make("input", { type: "range", max: 1, step: 0.005, "aria-label": "Time in the scene" });
  const speed = make("select", { "aria-label": "Speed" });
  speed.append(...Object.entries(SPEEDS).map(([name, times]) => new Option(name, times, false, times === 1)));
  let [film, moment, running, inView, request, lingering] = [null, 0, false, false, null, null];

  const show = () => {
    const pen = screen.getContext("2d");
    const scale = screen.width / film.size[0];
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.clearRect(0, 0, ...film.size);
    if (screen.stroke) paint(pen, screen.stroke, 1);
    else for (const marks of film.marks) paint(pen, marks, moment);
    clock.value = moment;
  };
  const advance = (before) => (now) => {
    moment = Math.min(1, moment + (Math.min(now - (before ?? now), 100) * speed.value) / 1000 / film.seconds);
    show();
    if (moment < 1) request = requestAnimationFrame(advance(now));
    else run(false);
  };
  // A scene waits while it is off the page, so that the reader sees it from its start.
  const run = (on) => {
    running = on;
    cancelAnimationFrame(request);
    clearTimeout(lingering);
    if (running && inView) request = requestAnimationFrame(advance());
    button.textContent = running ? "Freeze" : moment < 1 ? "Go on" : "Watch again";
    if (running) root.dataset.rolling = "yes";
    else if (moment === 1) lingering = setTimeout(() => delete root.dataset.rolling, LINGER / speed.value);
  };
  const load = () => {
    const news = model.get("state").film;
    const unpack = (m) => ({ ...m, places: floats(m.places), turns: floats(m.turns), opacity: floats(m.opacity) });
    film = { ...news, marks: news.marks.map(unpack) };
    [screen.width, screen.height] = film.size.map((side) => side * Math.max(2, devicePixelRatio));
    screen.style.width = `${film.size[0]}px`;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    moment = calm ? film.still : 0;
    show();
    run(!calm);
  };
  button.onclick = () => {
    if (moment === 1) moment = 0;
    run(!running);
  };
  clock.oninput = () => {
    moment = clock.valueAsNumber;
    show();
    run(false);
  };
  const watcher = new IntersectionObserver(
    (seen) => {
      inView = seen.at(-1).intersectionRatio >= 0.4;
      run(running);
    },
    { threshold: [0.35, 0.45] },
  );

  const frame = root.querySelector(".labkit-frame");
  frame.append(screen);
  frame.after(make("div", { class: "labkit-projector" }, button, clock, speed));
  const stage = () => film.stage;
  // Where the pointer is on the first panel: from 0 to 1, across and up.
  const pointed = (event) => {
    const [left, top, width, height] = film.stage.box;
    const [area, [wide]] = [screen.getBoundingClientRect(), film.size];
    const [x, y] = [event.clientX - area.left, event.clientY - area.top].map((d) => (d * wide) / area.width);
    return [(x - left) / width, 1 - (y - top) / height];
  };
  for (const control of root.querySelectorAll(".labkit-pointing")) control.attach({ screen, stage, pointed, show });
  model.on("change:state", load);
  watcher.observe(screen);
  load();
  return () => [watcher.disconnect(), run(false)];
}

const isInside = (shares) => shares.every((share) => share >= 0 && share < 1);

KINDS.sketch = ({ label, presets }, move) => {
  const buttons = presets.map(([name, line]) => Object.assign(make("button", {}, name), { onclick: () => move(line) }));
  const words = make("span", {}, `${label}: draw one on the picture, or choose`);
  const element = make("div", { class: "labkit-pointing", role: "group", "aria-label": label }, words, ...buttons);
  element.attach = ({ screen, stage, pointed, show }) => {
    let line = null;
    const extend = (event) => {
      const [x0, x1, y0, y1] = stage().limits;
      const [across, up] = pointed(event).map((share) => Math.min(Math.max(share, 0), 1));
      line.push([x0 + across * (x1 - x0), y0 + up * (y1 - y0)]);
      const tables = { places: Float32Array.from(line.flat()), turns: Float32Array.of(1, 0), opacity: Float32Array.of(0.8) };
      screen.stroke = { panel: stage(), things: 1, colour: "#0072b2", width: 12, ...tables };
      show();
    };
    const lift = () => {
      line = screen.stroke = null;
      show();
    };
    screen.classList.add("labkit-sketch");
    screen.onpointerdown = (event) => {
      if (event.button || !isInside(pointed(event))) return;
      screen.setPointerCapture(event.pointerId);
      line = [];
      extend(event);
    };
    screen.onpointermove = (event) => line && extend(event);
    screen.onpointerup = () => {
      if (line?.length > 2) move(line); // fewer points are a click
      lift();
    };
    screen.onpointercancel = lift;
  };
  const show = ({ position }) => buttons.forEach((b) => b.setAttribute("aria-pressed", b.textContent === position));
  return { element, show };
};

KINDS.spot = ({ label, grid }, move) => {
  let cell = [0, 0];
  const go = (to) => move((cell = to.map((n, axis) => Math.min(Math.max(n, 0), grid[axis] - 1))));
  const words = `${label}: click one in the picture. The arrow keys then move to the next.`;
  const element = make("div", { class: "labkit-pointing" }, words);
  element.attach = ({ screen, pointed }) => {
    const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    screen.classList.add("labkit-spot");
    Object.assign(screen, { tabIndex: 0, role: "application", ariaLabel: words, ariaHidden: null });
    screen.onclick = (event) => {
      screen.focus({ preventScroll: true });
      if (isInside(pointed(event))) go(pointed(event).map((share, axis) => Math.floor(share * grid[axis])));
    };
    screen.onkeydown = (event) => {
      if (!arrows[event.key]) return;
      event.preventDefault();
      go(cell.map((n, axis) => n + arrows[event.key][axis]));
    };
  };
  return { element, show: ({ position }) => (cell = position) };
};

ADDITIONS.push(projector);
