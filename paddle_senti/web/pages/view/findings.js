// What is worth saying about some reviews. Nothing here is found unless it is beyond chance and large enough to matter.

const LEAST_RATIO = 1.2, LEAST_REVIEWS = 5, LEAST_RATINGS = 10;
const RECENT_LENGTHS = [1, 2, 3, 6, 12];

/** What can be counted in a tally: unhappy reviews, then the complaints about each topic. */
function measuresOf(collection) {
  return [
    {topic: null, filter: collection.unhappy, count: tally => tally.unhappy},
    ...collection.features.map(({index}) => (
      {topic: index, filter: {topic: index, side: "negative"}, count: tally => tally.count(index, "negative")}
    )),
  ];
}

/** The log of the chance of `high` exceeding `low` as it does, or 0 if the excess is too small to matter. */
function excess(high, low) {
  const matters = high.part >= LEAST_REVIEWS && high.part * low.total >= LEAST_RATIO * low.part * high.total;
  return matters ? logChanceOfExcess(high.part, high.total, low.part, low.total) : 0;
}

function shareOver(steps, measure) {
  const sum = count => steps.reduce((all, {tally}) => all + count(tally), 0);
  return {
    part: sum(measure.count), total: sum(tally => tally.total), period: {from: steps[0].period.from, to: steps.at(-1).period.to},
  };
}

function rate({part, total}) {
  return part / total;
}

/** Whether the `latest` reviews of a change have gone back: all the way, or over halfway and by more than a chance dip. */
function isOver({before, after, isRise}, latest) {
  const progress = (rate(latest) - rate(before)) / (rate(after) - rate(before));
  const rest = {part: after.part - latest.part, total: after.total - latest.total};
  return progress <= 0 || (progress < 0.5 && (isRise ? excess(rest, latest) : excess(latest, rest)) < Math.log(0.05));
}

/** Whether a change only ends a spell, as most earlier reviews are from periods that were like the recent ones. */
function isReturn({measure, before, after, isRise}, steps) {
  const middle = (rate(before) + rate(after)) / 2;
  const alike = steps.filter(({period, tally}) => period.to <= before.period.to && (measure.count(tally) / tally.total > middle) === isRise);
  return alike.reduce((sum, {tally}) => sum + tally.total, 0) > before.total / 2;
}

/**
 * The measures whose share in the latest periods differs from that in all before, as `{measure, isRise, before, after}`,
 * the clearest first. Null if there is too little to compare.
 */
function findChanges(collection, allSteps) {
  const steps = allSteps.filter(({tally}) => tally.total), measures = measuresOf(collection);
  const hasEnough = some => shareOver(some, measures[0]).total >= SMALL_GROUP;
  const splits = RECENT_LENGTHS.filter(length => length <= steps.length / 2)
    .map(length => [steps.slice(0, -length), steps.slice(-length)])
    .filter(split => split.every(hasEnough));
  if (!splits.length) return null;

  const changes = measures.flatMap(measure => {
    const shares = splits.map(split => split.map(some => shareOver(some, measure))), latest = shares[0][1];
    return shares
      .map(([before, after]) => {
        const isRise = rate(after) > rate(before);
        return {measure, isRise, before, after, logChance: isRise ? excess(after, before) : excess(before, after)};
      })
      .filter(change => isBeyondChance(change.logChance, 2 * measures.length * splits.length))
      .filter(change => !isOver(change, latest) && !isReturn(change, steps))
      .sort((a, b) => a.logChance - b.logChance)
      .slice(0, 1);
  });
  return changes.sort((a, b) => a.logChance - b.logChance);
}

/**
 * A fruit stall has more complaints about apples than a shoe shop only because apples are talked about there.
 * For trouble, the group's talk of a topic must be nearly all complaints, or clearly more so than elsewhere.
 */
function isTrouble(topic, tally, all) {
  const talk = some => ({part: some.count(topic, "negative"), total: some.mentionsOf(topic)});
  const own = talk(tally), everywhere = talk(all);
  const rest = {part: everywhere.part - own.part, total: everywhere.total - own.total};
  return own.part >= 0.75 * own.total || isBeyondChance(excess(own, rest), 1);
}

/**
 * Each group of a grouping as `{grouping, group, tally, excesses}`. `excesses` has the measures on which it is clearly
 * worse than the other groups together, as `{measure, own, rest}`, the clearest first.
 */
function compareGroups(collection, reviews, all, grouping) {
  const measures = measuresOf(collection), buckets = [...bucketed(reviews, review => review.groups[grouping])];
  const testable = buckets.filter(([, own]) => own.length >= LEAST_REVIEWS).length * collection.groupings.length;
  return buckets.map(([group, members]) => {
    const tally = new Tally(collection, members);
    const excesses = (members.length < LEAST_REVIEWS ? [] : measures).map(measure => {
      const own = {part: measure.count(tally), total: tally.total};
      const rest = {part: measure.count(all) - own.part, total: all.total - own.total};
      return {measure, own, rest, logChance: excess(own, rest)};
    }).filter(({measure, logChance}) => (  // half of the false alarms go to unhappiness, and half to all the topics
      isBeyondChance(logChance, 2 * testable * (measure.topic === null ? 1 : measures.length - 1))
    ));
    const troubles = excesses.filter(({measure}) => measure.topic === null || isTrouble(measure.topic, tally, all));
    troubles.sort((a, b) => a.logChance - b.logChance);
    return {grouping, group, tally, excesses: troubles, isWorse: troubles.some(({measure}) => measure.topic === null)};
  });
}

/** Of the groups that are clearly worse, the one whose share is surely highest; failing that, the clearest trouble with a topic. */
function findWorstGroup(collection, groups) {
  const named = groups.filter(({grouping, group, excesses}) => excesses.length && collection.groupings[grouping].groups[group]);
  const floor = ({tally}) => interval(tally.unhappy, tally.total)[0];
  return named.filter(({isWorse}) => isWorse).sort((a, b) => floor(b) - floor(a))[0]
    ?? named.sort((a, b) => a.excesses[0].logChance - b.excesses[0].logChance)[0];
}

/**
 * The topics whose complaints lower the rating, as `{topic, count, stars, loss, cost}`, the costliest first. One regression
 * on all the complaints gives the `loss` of each, so that a review with three complaints is not charged to each in full.
 */
function findCosts(collection, reviews) {
  const rated = reviews.filter(review => review.stars !== null);
  const topics = new Tally(collection, rated).ranked(collection.features, "negative").filter(([, count]) => count >= LEAST_RATINGS);
  if (!topics.length) return [];
  const places = new Map(topics.map(([topic], place) => [mention(topic, "negative"), place])), sums = topics.map(() => 0);
  const cases = rated.map(review => {
    const features = review.mentions.filter(code => places.has(code)).map(code => places.get(code));
    for (const place of features) sums[place] += review.stars;
    return {features, value: review.stars};
  });
  return regress(cases, topics.length).flatMap(({effect, error}, place) => {
    const [topic, count] = topics[place];
    const found = {topic, count, stars: sums[place] / count, loss: -effect, cost: -effect * count / rated.length};
    return found.loss >= 0.1 && isBeyondChance(logChanceAbove(-effect / error), topics.length) ? [found] : [];
  }).sort((a, b) => b.cost - a.cost);
}
