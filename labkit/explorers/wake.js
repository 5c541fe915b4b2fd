// Run the notebook down to this button's cell. `place.button` gives `notebook`, `command` and `pause`.
// JupyterLab's own Run All Above wipes every cell's outputs first, and an error leaves them wiped.
// So we run one cell at a time, and stay at a cell that fails.
const active = () => notebook.querySelector('.jp-Cell.jp-mod-active');
const number = (cell) => Number(cell?.dataset.windowedListIndex);
const goTo = async (place) => {
  for (let now; (now = number(active())) !== place && notebook.isConnected; await pause()) {
    if (now >= 0) await command(`notebook:move-cursor-${now < place ? 'down' : 'up'}`);
  }
  return active();
};
const run = (cell) => new Promise((done) => {
  const prompt = cell.querySelector('.jp-InputPrompt');
  let began = false;
  new MutationObserver((_, observer) => {
    if (prompt.textContent.includes('*')) began = true;
    else if (began) done(observer.disconnect());
  }).observe(prompt, { childList: true });
  command('notebook:run-cell');
});
const fails = async (cell) => {
  const messages = [...cell.querySelectorAll('[data-mime-type$=stderr], [data-mime-type$=error]')];
  if (messages.length) await pause(300);
  return messages.some((one) => /Traceback \(most|^\w*Error:/m.test(one.textContent));
};
const last = number(this.closest('.jp-Cell'));
for (const step of ['expand-all-headings', 'extend-marked-cells-top', 'deselect-all']) {
  await command(`notebook:${step}`);
}
for (let place = 0; place <= last; place++) {
  const cell = await goTo(place);
  while (!cell.querySelector('.jp-InputPrompt')) await pause();
  if (!cell.matches('.jp-CodeCell') || cell.querySelector('.cm-content')?.textContent.trim() === '') continue;
  await run(cell);
  const failed = await fails(cell);
  // With no number in its prompt, the cell was cancelled, or its kernel has ended.
  if (failed || !/\d/.test(cell.querySelector('.jp-InputPrompt').textContent)) {
    const note = document.createElement('p');
    note.setAttribute('role', 'alert');
    note.style = 'border-left: 4px solid #e69f00; padding: 8px; font-weight: bold';
    note.textContent = 'The run stopped at this cell. When it runs, wake the explorer again.';
    [...cell.querySelectorAll('.jp-OutputArea-output')].at(-1)?.prepend(note);
    return cell.scrollIntoView({ block: 'center' });
  }
}
active().scrollIntoView({ block: 'start' });
