// On paper the page is a handout: for each call, the picture at its end and what its slides say.
function printedFigure(picture, name, words) {
  const figure = element("figure", {}, element("figcaption", {}, name ? `${name}: ${words}` : words));
  const svg = figure.appendChild(document.createElementNS(byId("memory").namespaceURI, "svg"));
  svg.classList.add("dt");
  svg.append(svgElement(picture));
  return figure;
}

// A replay has a slide for each line that ran, so only its mistakes and its end are printed.
function printedSlides(own) {
  const isByLine = document.body.matches(".by-line");
  return own.filter((slide) => !isByLine || slide.isAlarm || slide === own.at(-1)).map((slide) => {
    const statements = slide[chosenLanguage ?? "cpp"]?.map((number) => pool[number]);
    const name = slide.line ? `${byId("sources").children[slide.file].dataset.file}:${slide.line}` : slide.name;
    const words = element("p", {}, element("b", {}, name), ` ${pool[slide.sentence]}`);
    if (!statements) return element("li", {}, words);
    return element("li", {}, words, element("div", {}, element("small", {}, pool[slide.note]), element("pre", {}, statements.join("\n"))));
  });
}

function printedStep({ call, board, original, slides: own }, number) {
  const last = own.at(-1), figures = [printedFigure(last.board, board, "squares")];
  if (last.second !== undefined) figures.push(printedFigure(last.second, last.secondName ?? original, last.secondName ?? original ? "squares" : "expected"));
  figures.push(printedFigure(last.memory, board, "memory"));
  const heading = element("h2", {}, `Step ${number} `, element("code", {}, call));
  return element("section", {}, heading, element("div", { className: "p6" }, ...figures), element("ul", {}, ...printedSlides(own)));
}

// The pictures of one call are cut to what they show, and keep their common floor.
function cropFigures(sections) {
  const measured = sections.map((section) => [...section.querySelectorAll("svg")].map((svg) => [svg, svg.getBBox()]));
  for (const pictures of measured) {
    const top = Math.min(...pictures.map(([, box]) => box.y)) - 3;
    const height = Math.max(...pictures.map(([, box]) => box.y + box.height)) + 3 - top;
    for (const [svg, { x, width }] of pictures) {
      svg.setAttribute("viewBox", `${x - 3} ${top} ${width + 6} ${height}`);
      svg.parentElement.style.setProperty("--width", width + 6);
      svg.parentElement.hidden = !width;
    }
  }
}

addEventListener("beforeprint", () => {
  const sections = steps.map(printedStep), legend = [...byId("legend").querySelectorAll("li:not([data-order])")];
  const key = element("ul", { className: "key" }, ...legend.map((entry) => entry.cloneNode(true)));
  byId("handout")?.remove();
  document.body.append(element("article", { id: "handout" }, element("h1", {}, document.title), key, ...sections));
  cropFigures(sections);
});
addEventListener("afterprint", () => byId("handout")?.remove());
