// A figure that a small screen has shrunk opens at its full size, in a window that scrolls.
const viewer = document.body.appendChild(document.createElement("dialog"));
viewer.className = "enlarged";
viewer.onclick = () => viewer.close();

for (const figure of document.querySelectorAll("div.cell_output img")) {
  const enlarge = () => {
    const close = Object.assign(document.createElement("button"), { textContent: "Close" });
    viewer.replaceChildren(close, Object.assign(new Image(), { src: figure.src, alt: figure.alt }));
    viewer.showModal();
  };
  figure.tabIndex = 0;
  figure.onclick = (event) => enlarge(event.preventDefault());
  figure.onkeydown = (event) => event.key === "Enter" && enlarge(event.preventDefault());
}
