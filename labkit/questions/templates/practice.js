// Practice in the browser. The kernel writes the page. We send it the whole form in one message,
// so that Enter can never overtake the last key that was typed.

function render({ model, el }) {
  el.classList.add("labkit-practice");
  el.dataset.lmSuppressShortcuts = true;
  let acted = false;

  const send = (form, action) => {
    const typed = [...form.querySelectorAll("input")].map((input) => input.value);
    acted = action;
    model.send({ action, typed, lesson: form.lesson.value, asked: Number(form.dataset.asked) });
  };

  const show = () => {
    el.innerHTML = model.get("page");
    const form = el.querySelector("form");
    const [main, ...others] = form.querySelectorAll("button");
    const inputs = [...form.querySelectorAll("fieldset:enabled input")];
    // Editors put an output in a frame that may not submit forms, so clicks and keys do it.
    for (const button of [main, ...others]) {
      button.type = "button";
      button.onclick = () => send(form, button.value);
    }
    form.lesson.onchange = () => send(form, "lesson");
    form.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      if (event.key !== "Enter" || !inputs.includes(event.target)) return;
      event.preventDefault();
      const empty = inputs.slice(inputs.indexOf(event.target) + 1).find((input) => !input.value);
      if (empty) empty.focus();
      else if (!event.repeat) send(form, "check");
    };
    if (acted === "lesson") form.lesson.focus();
    else if (acted) (form.querySelector(":enabled[aria-invalid]") ?? inputs[0] ?? main).focus({ preventScroll: true });
    if (acted === "next" || acted === "again") form.querySelector("h3").scrollIntoView({ block: "nearest" });
    acted = false;
  };

  model.on("change:page", show);
  show();
  // The line for a notebook that is asleep is the next output, which may arrive after this one.
  const hide = el.ownerDocument.createElement("style");
  hide.textContent = ".labkit-no-practice {display: none}";
  el.ownerDocument.head.append(hide);
  return () => {
    model.off("change:page", show);
    hide.remove();
  };
}

export default { render };
