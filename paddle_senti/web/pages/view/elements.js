// Making elements. Strings always become text, so nothing in a review can become markup.

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (name === "style") made.style.cssText = value;  // the security policy forbids the attribute
    else made.setAttribute(name, value === true ? "" : value);
  }
  return refill(made, children);
}

function refill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) parent.append(child);
  }
  return parent;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function faint(...children) {
  return element("span", {class: "faint"}, children);
}

function note(...children) {
  return element("p", {class: "note"}, children);
}

/** A drop-down of `[value, name]` pairs. Values are compared by content. */
function choice(name, label, options, current, onChoice) {
  const chosen = JSON.stringify(current ?? null);
  const onchange = event => onChoice(options[event.target.selectedIndex][0]);
  return element("select", {name, "aria-label": label, onchange, class: (current ?? null) !== options[0][0] && "chosen"},
    options.map(([value, text]) => element("option", {selected: JSON.stringify(value) === chosen}, text)));
}

/** Redraws, and gives the keyboard back to the control that had it. */
function keepingFocus(parent, draw) {
  const name = parent.contains(document.activeElement) && document.activeElement.name;
  draw();
  if (name) parent.querySelector(`[name="${CSS.escape(name)}"]`)?.focus({preventScroll: true});
}

/** `columns` are `[heading, class]`, and `rows` are lists of cells. The first cell names its row. */
function table(columns, rows) {
  const cell = (content, at) => element(at ? "td" : "th", {class: columns[at][1], scope: !at && "row"}, content);
  return element("table", null,
    element("thead", null, element("tr", null, columns.map(([text, kind]) => element("th", {class: kind, scope: "col"}, text)))),
    element("tbody", null, rows.map(cells => element("tr", null, cells.map(cell)))));
}
