// The first screen: the mix of sentiments, the findings, and the top complaints and praise.
// Each function takes a `Scene` (view.js): the reviews in view, with what was found in them.

const TOP_TOPICS = 6;

function section(id, heading, ...children) {
  return element("section", {id, class: "card"}, element("h2", null, heading), children);
}

function mixSection({collection, tally, link}) {
  const labels = [...collection.labels, null].map(label => [label, tally.labels.get(label) ?? 0]).filter(([, count]) => count);
  return collection.labels.length > 0 && element("section", {id: "mix"},
    bar(labels.map(([label, count]) => [toneOf(label), count]), tally.total),
    element("p", null, labels.map(([label, count]) => element("span", {"data-tone": toneOf(label)},
      link({labels: [label]}, element("b", null, percent(count, tally.total)), ` ${labelName(label)} `, faint(whole(count))))),
    element("small", {class: "screen-only"}, t("hint"))));
}

/** A card. One with no `tone` says that nothing was found. */
function finding(id, tone, kind, headline, ...sentences) {
  return element("article", {id, class: "card finding", "data-tone": tone},
    element("h2", null, kind), element("h3", null, headline), sentences.filter(Boolean).map(parts => element("p", null, parts)));
}

function joined(items) {
  return items.flatMap((item, at) => (at ? [t("comma"), item] : [item]));
}

function saidLine(remarks) {
  const said = oftenSaid(remarks, 3);
  return said.length > 1 && t("oftenSaid", {words: said.join(t("comma"))});
}

function leaderFinding({collection, reviews, tally, link}, side) {
  const [leader, ...others] = tally.ranked(collection.features, side);
  if (!leader) return null;
  const [topic, n] = leader, filter = {topic, side};
  const level = others.slice(0, 2).filter(([, count]) => n - count < 2 * Math.sqrt(n + count));  // within chance
  const [id, kind, sentence] = side === "negative" ? ["top-complaint", "topComplaint", "complainOfIt"] : ["top-praise", "topPraise", "praiseIt"];
  return finding(id, side, t(kind), link(filter, collection.topicName(topic)),
    phrase(sentence, {n, reviews: link(filter, t("reviewCount", {n})), share: percent(n, tally.total)}),
    level.length
      ? phrase("closeBehind", {topics: joined(level.map(([other]) => link({topic: other, side}, collection.topicName(other))))})
      : saidLine(remarksOn(reviews, topic, side)));
}

function measureName(collection, measure) {
  return measure.topic === null ? collection.unhappyName : collection.topicName(measure.topic);
}

function changeSentence({link}, {measure, before, after}) {
  const share = ({part, total, period}) => link({...measure.filter, period}, percent(part, total));
  const values = {before: share(before), after: share(after), period: periodName(after.period)};
  return phrase(measure.topic === null ? "changeOfAll" : "changeOfTopic", values);
}

function risingFinding(scene) {
  const {collection, calendar, changes, link} = scene;
  if (!calendar.days.length) return null;
  const rises = (changes ?? []).filter(change => change.isRise);
  rises.sort((a, b) => (a.measure.topic === null) - (b.measure.topic === null));  // a topic says more than unhappiness does
  if (!rises.length) return finding("rising", null, t("trendHeading"), t("nothingRising"), t(changes ? "nothingRisingWhy" : "tooShortForTrend"));
  const [first, ...others] = rises.map(({measure, after}) => link({...measure.filter, period: after.period}, measureName(collection, measure)));
  return finding("rising", "negative", t("rising"), first, changeSentence(scene, rises[0]),
    others.length > 0 && phrase("alsoRising", {topics: joined(others)}));
}

function groupFinding({collection, groupings, link}) {
  // That one-star reviews are negative is no finding.
  const compared = groupings.filter((groups, at) => groups.length > 1 && !collection.groupings[at].isRating);
  if (!compared.length) return null;
  const worst = findWorstGroup(collection, compared.flat());
  if (!worst) return finding("worst-group", null, t("groups"), t("noGroup"), t("noGroupWhy"));

  const {grouping, group, excesses} = worst;
  const within = isExcluded => ({groups: {[grouping]: {group, isExcluded}}});
  const sentence = ({measure, own, rest}) => phrase(measure.topic === null ? "groupIsUnhappy" : "groupHasTopic", {
    measure: collection.unhappyName,
    topic: measureName(collection, measure),
    share: link({...measure.filter, ...within()}, percent(own.part, own.total)),
    rest: link({...measure.filter, ...within(true)}, percent(rest.part, rest.total)),
  });
  const told = [excesses.find(({measure}) => measure.topic === null), excesses.find(({measure}) => measure.topic !== null)];
  const kind = t("needsAttention", {column: collection.groupings[grouping].name});
  return finding("worst-group", "negative", kind, link(within(), collection.groupName(grouping, group)),
    ...told.filter(Boolean).map(sentence));
}

function costText(cost) {
  return cost < 0.005 ? "<0.01" : cost.toFixed(2);
}

function costFinding({collection, costs, link}) {
  if (!costs.length) return null;
  const {topic, count, loss, cost} = costs[0], filter = {topic, side: "negative", isRated: true};
  return finding("costliest", "negative", t("costliest"), link(filter, collection.topicName(topic)),
    phrase("costOfTopic", {complaints: link(filter, t("complaintCount", {n: count})), loss: loss.toFixed(1), cost: costText(cost)}));
}

function findingsSection(scene) {
  const cards = [
    leaderFinding(scene, "negative"), risingFinding(scene), groupFinding(scene), costFinding(scene), leaderFinding(scene, "positive"),
  ];
  return element("section", {id: "findings"}, cards.filter(Boolean).slice(0, 4));
}

function changeTag({changes}, topic) {
  const change = changes?.find(({measure}) => measure.topic === topic);
  return change && (change.isRise ? tag("negative", `↑ ${t("rising")}`) : tag("positive", `↓ ${t("falling")}`));
}

function rankingSection(scene, side) {
  const {collection, reviews, tally, link} = scene, quoted = new Set();
  const [id, heading, empty] = side === "negative" ? ["complaints", "complaintsHeading", "noComplaints"] : ["praise", "praiseHeading", "noPraise"];
  const ranked = tally.ranked(collection.features, side).slice(0, TOP_TOPICS);
  const item = ([topic, count]) => {
    const filter = {topic, side}, remarks = remarksOn(reviews, topic, side);
    const best = bestRemark(remarks, side, quoted), said = saidLine(remarks);
    quoted.add(best?.review);
    return element("li", null,
      element("div", {class: "line"},
        element("span", {class: "name"}, link(filter, element("b", null, collection.topicName(topic))), side === "negative" && changeTag(scene, topic)),
        bar([[side, count]], ranked[0][1]),
        element("span", {class: "number"}, link(filter, whole(count))),
        element("span", {class: "number faint"}, percent(count, tally.total))),
      best && remarkQuotation(best),
      said && note(said));
  };
  return section(id, [t(heading), element("small", null, t("countsAreReviews"))],
    ranked.length ? element("ol", {class: "ranking"}, ranked.map(item)) : note(t(empty)));
}
