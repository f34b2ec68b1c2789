// The controls that change a filter. Each calls `change` with the fields to replace.

const MOST_LISTED_GROUPS = 500;

/** A link may have set a value that the list does not offer. */
function including(options, current, nameOf) {
  const isListed = !current || options.some(([value]) => JSON.stringify(value) === JSON.stringify(current));
  return isListed ? options : [...options, [current, nameOf(current)]];
}

/** The groups and the periods that can be chosen. It takes a pass over the reviews, so it is done once. */
function listChoices(collection) {
  const groups = collection.groupings.map((grouping, at) => {
    const sizes = new Map();
    for (const review of collection.reviews) countUp(sizes, review.groups[at]);
    const largest = commonestFirst(sizes).slice(0, MOST_LISTED_GROUPS).map(([group]) => group);
    return largest.sort((a, b) => grouping.groups[a].localeCompare(grouping.groups[b], undefined, {numeric: true}));
  });
  const calendar = new Calendar(collection, collection.reviews);
  const units = ["year", "quarter", "month", ...(calendar.days.length ? [calendar.usualUnit] : [])];
  const periods = [...new Set(units)].filter(unit => calendar.places(unit).length > 1)
    .flatMap(unit => calendar.places(unit).reverse().map(place => periodAt(unit, place)));
  return {groups, periods};
}

function scopeControls(collection, choices, filter, change) {
  const groups = collection.groupings.map(({name: column}, grouping) => {
    const nameOf = ({group, isExcluded}) => t(isExcluded ? "otherGroups" : "oneGroup", {column, group: collection.groupName(grouping, group)});
    const options = [[null, t("anyGroup", {column})], ...choices.groups[grouping].map(group => [{group}, nameOf({group})])];
    const current = filter.groups?.[grouping];
    return choice(`group-${grouping}`, column, including(options, current, nameOf), current,
      wanted => change({groups: {...filter.groups, [grouping]: wanted}}));
  });
  const periods = including([[null, t("anyPeriod")], ...choices.periods.map(period => [period, periodName(period)])], filter.period, periodName);
  return [groups, periods.length > 1 && choice("period", t("period"), periods, filter.period, period => change({period}))];
}

function opinionControls(collection, filter, change) {
  const nameOf = labels => labels.map(labelName).join(t("comma"));
  const labels = [[null, t("anyLabel")], ...collection.labels.map(label => [[label], labelName(label)])];
  const topics = [[null, t("anyTopic")], ...collection.topics.map(({index}) => [index, collection.topicName(index)])];
  const sides = [[null, t("anySide")], ["negative", t("complaints")], ["positive", t("praise")], ["neutral", t("remarks")]];
  const chip = (field, text) => element("button", {type: "button", class: "chosen", onclick: () => change({[field]: null})}, `${text} ×`);
  return [
    topics.length > 1 && choice("topic", t("topic"), topics, filter.topic, topic => change({topic})),
    topics.length > 1 && choice("side", t("anySide"), sides, filter.side, side => change({side})),
    labels.length > 1 && choice("label", t("label"), including(labels, filter.labels, nameOf), filter.labels, own => change({labels: own})),
    Number.isInteger(filter.emotion) && chip("emotion", collection.emotions[filter.emotion]),
    filter.isRated && chip("isRated", t("withRating")),
    filter.isUndated && chip("isUndated", t("withoutDate")),
  ];
}

function clearButton(filter, clear) {
  const {groups, ...fields} = filter;
  const isSet = [...Object.values(fields), ...Object.values(groups ?? {})].some(value => value || value === 0);
  return isSet && element("button", {type: "button", class: "link screen-only", onclick: clear}, t("clear"));
}
