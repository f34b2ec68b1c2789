// The charts over time.

const SMALL_CHARTS = 6;

/** `peers` are the measures that share its scale, so that a rare complaint's noise is not blown up. */
function shareChart({read}, steps, measure, peers, labelCount) {
  const points = steps.map(({period, tally}) => {
    const name = periodName(period), part = measure.count(tally), n = tally.total;
    if (!n) return {name};
    const [low, high] = interval(part, n), description = t("pointOfShare", {period: name, share: percent(part, n), part, n});
    return {name, value: part / n, low, high, isUncertain: n < SMALL_GROUP, description, onclick: () => read({...measure.filter, period})};
  });
  const shares = steps.flatMap(({tally}) => peers.map(peer => peer.count(tally) / (tally.total || 1)));
  const ceiling = roundCeiling(1.3 * shares.reduce((most, share) => Math.max(most, share), 0));
  return lineChart(points, {floor: 0, ceiling, format: share => `${+(100 * share).toFixed(1)}%`, tone: "negative", labelCount});
}

function ratingChart({collection, tally: all, read}, steps, labelCount) {
  const spread = Math.sqrt(Math.max(0, all.starSquares / all.rated - all.stars ** 2));
  const points = steps.map(({period, tally}) => {
    const name = periodName(period), n = tally.rated, value = tally.stars, reach = 1.96 * spread / Math.sqrt(n);
    if (!n) return {name};
    const description = t("pointOfStars", {period: name, stars: value.toFixed(2), n}), onclick = () => read({period, isRated: true});
    return {name, value, low: value - reach, high: value + reach, isUncertain: n < SMALL_GROUP, description, onclick};
  });
  const ceiling = collection.rating.scale, lowest = Math.min(...points.map(point => point.value ?? ceiling));
  const floor = Math.min(0.6 * ceiling, Math.floor(lowest));
  return lineChart(points, {floor, ceiling, format: String, tone: "other", labelCount});
}

function trendSection(scene, unit, onUnit) {
  const {collection, calendar, tally, changes, link} = scene;
  if (!calendar.days.length) return null;
  const steps = unit === calendar.usualUnit ? scene.steps : calendar.steps(unit);
  const [unhappy, ...ofTopics] = measuresOf(collection);
  const figure = (title, chart, measure) => {
    const change = measure && changes?.find(found => found.measure.topic === measure.topic);
    return element("figure", null,
      element("figcaption", null, title, measure && changeTag(scene, measure.topic)), chart, change && note(changeSentence(scene, change)));
  };

  const changed = (changes ?? []).map(({measure}) => measure.topic).filter(topic => topic !== null);
  const leading = tally.ranked(collection.features, "negative").map(([topic]) => topic);
  const charted = [...new Set([...changed, ...leading])].slice(0, Math.max(SMALL_CHARTS, changed.length))
    .map(topic => ofTopics.find(measure => measure.topic === topic));
  const rows = steps.filter(step => step.tally.total).map(({period, tally: own}) => ({name: periodName(period), filter: {period}, tally: own}));
  return section("trend",
    [t("trendHeading"), element("span", {class: "screen-only"}, choice("unit", t("unit"), calendar.units.map(own => [own, t(own)]), unit, onUnit))],
    note(t("trendNote", {n: SMALL_GROUP}), calendar.undated > 0 && [" ", phrase("undated", {
      reviews: link({isUndated: true}, t("reviewCount", {n: calendar.undated})),
    })]),
    element("div", {class: "charts"},
      figure(collection.unhappyName, shareChart(scene, steps, unhappy, [unhappy], 4), unhappy),
      steps.some(step => step.tally.rated) && figure(t("averageRating"), ratingChart(scene, steps, 4))),
    element("div", {class: "charts small"}, charted.map(measure => (
      figure(t("complaintsAbout", {topic: measureName(collection, measure)}), shareChart(scene, steps, measure, charted, 2), measure)
    ))),
    element("details", null, element("summary", null, t("periodTable")), comparisonTable(scene, t("period"), rows)));
}
