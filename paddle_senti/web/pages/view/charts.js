// Bars and lines. Their sizes are in percent, so they fit a phone or a sheet of paper without being drawn again.

/** `parts` are `[tone, amount]`, and `full` is the amount that fills the bar. */
function bar(parts, full) {
  return element("span", {class: "bar", "aria-hidden": "true"}, parts.filter(([, amount]) => amount > 0).map(([tone, amount]) => (
    element("span", {"data-tone": tone, style: `width: ${100 * amount / full}%`})
  )));
}

/** A round number, at least `share`, whose half is round too. */
function roundCeiling(share) {
  return [0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8].find(ceiling => ceiling >= share) ?? 1;
}

/**
 * A line through periods, over a band for its uncertainty.
 * Each point is `{name, value, low, high, isUncertain, description, onclick}`, or only `{name}` where there is no review.
 */
function lineChart(points, {floor, ceiling, format, tone, labelCount}) {
  const x = at => 100 * (at + 0.5) / points.length;
  const y = value => 100 * Math.min(1, Math.max(0, (ceiling - value) / (ceiling - floor)));
  const runs = [[]];
  points.forEach((point, at) => (point.onclick ? runs.at(-1).push({...point, at}) : runs.push([])));
  const path = (run, field) => run.map(point => `${x(point.at)},${y(point[field])}`);
  const drawing = shape("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true"},
    runs.filter(run => run.length > 1).map(run => [
      shape("polygon", {points: [...path(run, "high"), ...path(run, "low").reverse()].join(" ")}),
      shape("polyline", {points: path(run, "value").join(" ")}),
    ]));
  const columns = points.map(({value, description, isUncertain, onclick}) => (onclick
    ? element("button", {type: "button", title: description, "aria-label": description, onclick},
      element("i", {class: isUncertain && "uncertain", style: `top: ${y(value)}%`}))
    : element("span")));

  const shown = Math.min(labelCount, points.length), last = points.length - 1;
  const stride = shown > 2 ? Math.ceil(points.length / shown) : Math.max(1, last);
  const anchor = at => (x(at) < 15 || x(at) > 85 ? x(at) : 50);  // so that no label sticks out
  const labels = points.map((point, at) => (last - at) % stride === 0
    && element("span", {style: `left: ${x(at)}%; translate: -${anchor(at)}%`}, point.name));
  return element("div", {class: points.length > 40 ? "chart dense" : "chart", "data-tone": tone},
    element("div", {class: "scale"}, [ceiling, (floor + ceiling) / 2, floor].map(value => element("span", null, format(value)))),
    element("div", {class: "plot"}, drawing, columns),
    element("div", {class: "axis"}, labels));
}
