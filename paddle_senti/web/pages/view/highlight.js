// One review with its aspects, opinions, emotions and causes marked.

/** The spans of the search's `words` in `text`, in code points. */
function hits(text, words) {
  if (!words.length) return [];
  const escaped = words.map(word => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("'", "['’]"));
  let unitsRead = 0, pointsRead = 0;
  return [...text.matchAll(new RegExp(escaped.join("|"), "giu"))].map(found => {
    pointsRead += Array.from(text.slice(unitsRead, found.index)).length;
    unitsRead = found.index;
    return {start: pointsRead, end: pointsRead + Array.from(found[0]).length};
  });
}

/** A record's text from `from` to `to` as nodes. With a `topic`, the marks of other topics are paler. */
function marks(record, {from = 0, to = Infinity, topic = null, words = []} = {}) {
  const emotions = record.emotions ?? [], weights = (record.explanation ?? []).filter(token => token.weight > 0);
  const peak = weights.reduce((most, token) => Math.max(most, token.weight), 0);
  const judged = span => ({"data-tone": toneOf(span.label), class: topic !== null && span.topic !== topic && "aside"});
  const weighed = token => ({class: "weight", "data-tone": toneOf(record.label), style: `--weight: ${token.weight / peak}`});
  const layers = [  // from the innermost
    [hits(record.text, words), "b", () => ({class: "hit"})],
    [weights, "span", weighed],
    [emotions, "em", () => ({class: "emotion"})],
    [record.aspects ?? [], "u", judged],
    [record.opinions ?? [], "mark", judged],
    [emotions.map(emotion => emotion.cause).filter(Boolean), "span", () => ({class: "cause"})],
  ].map(([spans, tag, attributes]) => ({spans: [...spans].sort((a, b) => a.start - b.start), tag, attributes, at: 0}));

  const inner = layers.flatMap(({spans}) => spans.flatMap(span => [span.start, span.end])).filter(edge => from < edge && edge < to);
  const edges = [...new Set([from, ...inner, to])].sort((a, b) => a - b), cut = cutter(record.text);
  return edges.slice(0, -1).map((start, at) => {
    let piece = cut(start, edges[at + 1]);
    for (const layer of layers) {
      while (layer.spans[layer.at]?.end <= start) layer.at += 1;
      const span = layer.spans[layer.at];
      if (span?.start <= start) piece = element(layer.tag, layer.attributes(span), piece);
    }
    return piece;
  });
}

function highlight(record, options) {
  return element("p", {class: "marked", dir: "auto"}, marks(record, options));
}

/** The key to the marks: to all of them, or to those that a record has. */
function key(record) {
  const has = layer => (record ? record[layer]?.length > 0 : layer !== "explanation");
  return element("p", {class: "key"},
    has("aspects") && element("u", {"data-tone": "other"}, t("keyAspect")),
    has("opinions") && [["positive", "praise"], ["neutral", "remarks"], ["negative", "complaints"]].map(([side, word]) => (
      element("mark", {"data-tone": side}, t(word).toLowerCase())
    )),
    has("emotions") && [element("em", {class: "emotion"}, t("keyEmotion")), element("span", {class: "cause"}, t("keyCause"))],
    has("explanation") && element("span", {class: "weight", "data-tone": toneOf(record.label), style: "--weight: 1"}, t("keyWeight")));
}

function tag(tone, ...children) {
  return element("span", {class: "tag", "data-tone": tone}, children);
}

function labelTag(label) {
  return tag(toneOf(label), labelName(label));
}
