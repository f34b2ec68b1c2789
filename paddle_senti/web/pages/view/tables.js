// The sections below the charts: stars, groups, all topics and emotions.

const GROUPS_AT_ONCE = 200, MANY_GROUPS = 40, TOP_EMOTIONS = 8;

function costsSection({collection, costs, tally, link}) {
  if (!tally.rated || !collection.features.length) return null;
  const columns = [
    [t("topic")], [t("complaints"), "number"], [t("theirAverage"), "number wide-only"], [t("lossEach"), "number"],
    [t("lossInAll"), "number"], ["", "chart-cell wide-only"],
  ];
  const rows = costs.map(({topic, count, stars, loss, cost}) => {
    const texts = [collection.topicName(topic), whole(count), stars.toFixed(1), loss.toFixed(1), costText(cost)];
    return [...texts.map(text => link({topic, side: "negative", isRated: true}, text)), bar([["negative", cost]], costs[0].cost)];
  });
  return section("stars", t("starsHeading"), note(t("starsNote", {column: collection.rating.name})),
    rows.length ? table(columns, rows) : element("p", null, t("noCosts")));
}

/** Groups or periods side by side. Each row is `{name, filter, tally, isWorse}`. */
function comparisonTable({collection, tally: all, link}, heading, rows) {
  const columns = [
    [heading], [t("reviews"), "number"], [collection.unhappyName, "number"], ["", "chart-cell wide-only"],
    [all.rated ? t("averageRating") : "", "number wide-only"], [t("mainComplaints"), "words"],
  ];
  const ceiling = roundCeiling(Math.max(...rows.map(({tally}) => tally.unhappy / tally.total)));
  return table(columns, rows.map(({name, filter, tally, isWorse}) => [
    [link(filter, name), isWorse && tag("negative", t("worseThanRest")), tally.total < SMALL_GROUP && tag("other", t("uncertain"))],
    link(filter, whole(tally.total)),
    link({...filter, ...collection.unhappy}, percent(tally.unhappy, tally.total)),
    bar([[tally.total < SMALL_GROUP ? "other" : "negative", tally.unhappy]], ceiling * tally.total),
    tally.rated > 0 && link({...filter, isRated: true}, tally.stars.toFixed(1)),
    tally.ranked(collection.features, "negative").slice(0, 3).map(([topic, count]) => (
      link({...filter, topic, side: "negative"}, collection.topicName(topic), " ", faint(whole(count)))
    )),
  ]));
}

function groupsSection(scene, groups, grouping) {
  const {collection} = scene, column = collection.groupings[grouping].name;
  // Among hundreds, the groups of one or two reviews would fill the top.
  const isLast = ({tally, isWorse}) => groups.length > MANY_GROUPS && tally.total < SMALL_GROUP && !isWorse;
  const share = ({tally}) => tally.unhappy / tally.total;
  const sorted = [...groups].sort((a, b) => isLast(a) - isLast(b) || share(b) - share(a) || b.tally.total - a.tally.total);
  const list = element("div");
  const show = count => refill(list,
    comparisonTable(scene, column, sorted.slice(0, count).map(({group, tally, isWorse}) => (
      {name: collection.groupName(grouping, group), filter: {groups: {[grouping]: {group}}}, tally, isWorse}
    ))),
    count < sorted.length && element("button", {type: "button", class: "more", onclick: () => show(2 * count)},
      t("showMore", {n: sorted.length - count})));
  return section(`groups-${grouping}`, t("groupsHeading", {column}),
    note(t("groupsNote", {n: SMALL_GROUP}), sorted.some(isLast) && t("smallGroupsLast")), show(GROUPS_AT_ONCE));
}

function topicsSection({collection, tally, link}, {topicsActions, topicActions}) {
  const sides = ["negative", "neutral", "positive"];
  const total = topic => tally.mentionsOf(topic.index);
  const topics = [...collection.topics].sort((a, b) => a.isOverall - b.isOverall || total(b) - total(a));
  if (!topics.length && !topicsActions) return null;
  const columns = [
    [t("topic")], [t("complaints"), "number"], [t("remarks"), "number"], [t("praise"), "number"], ["", "chart-cell wide-only"],
    ...(topicActions ? [["", "actions screen-only"]] : []),
  ];
  const longest = Math.max(1, ...topics.map(total));
  const rows = topics.map(topic => {
    const counts = sides.map(side => [side, tally.count(topic.index, side)]);
    return [
      [link({topic: topic.index}, collection.topicName(topic.index)), element("small", null, topic.terms.filter(term => term !== topic.name).join(t("comma")))],
      ...counts.map(([side, count]) => (count ? link({topic: topic.index, side}, whole(count)) : faint("0"))),
      bar(counts, longest),
      ...(topicActions ? [topicActions(topic)] : []),
    ];
  });
  return section("topics", [t("topicsHeading"), element("span", {class: "screen-only"}, topicsActions?.())], table(columns, rows));
}

function emotionsSection({collection, reviews, link}) {
  const felt = reviews.filter(review => review.emotions.length), counts = new Map();
  for (const review of felt) review.emotions.forEach(emotion => countUp(counts, emotion));
  const rows = commonestFirst(counts).slice(0, TOP_EMOTIONS).map(([emotion, count]) => [
    link({emotion}, collection.emotions[emotion]),
    link({emotion}, whole(count)),
    causeQuotations(felt.filter(matcher({emotion})), collection.emotions[emotion], 2),
  ]);
  return rows.length > 0 && section("emotions", t("emotionsHeading"),
    table([[t("keyEmotion")], [t("reviews"), "number"], [t("keyCause"), "words"]], rows));
}
