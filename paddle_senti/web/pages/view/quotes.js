// People's own words: the sentences and the phrases that stand best for a topic.

const MOST_CANDIDATES = 400, BEST_QUOTE_WIDTH = 70, QUOTE_MARGIN = 70;

function spreadOver(reviews) {
  const withText = reviews.filter(review => review.details), stride = Math.ceil(withText.length / MOST_CANDIDATES);
  return withText.filter((_, at) => at % stride === 0);
}

/** Each thing that some of `reviews` say on one side of a topic: an opinion with its aspect, or either alone. */
function remarksOn(reviews, topic, side) {
  const fits = span => span.topic === topic && span.label === side, code = mention(topic, side);
  return spreadOver(reviews.filter(review => review.mentions.includes(code))).flatMap(review => {
    const record = review.record, opinions = record.opinions.filter(fits);
    const remarks = opinions.length
      ? opinions.map(opinion => ({opinion, aspect: record.aspects[opinion.aspect], quote: opinion.quote}))
      : record.aspects.filter(fits).map(aspect => ({aspect, quote: aspect.quote}));
    return remarks.map(remark => ({...remark, review, record}));
  });
}

/** For each spelling of a remark's `part`, how many reviews have it. */
function spellings(remarks, part) {
  const named = bucketed(remarks.filter(remark => remark[part]), remark => folded(remark[part].text));
  return new Map([...named].map(([words, own]) => [words, new Set(own.map(remark => remark.review)).size]));
}

/** The opinion words that several reviews share, the commonest first. */
function oftenSaid(remarks, most) {
  const shared = commonestFirst(spellings(remarks, "opinion")).filter(([words, count]) => count > 1 && words.length <= 30);
  return shared.slice(0, most).map(([words]) => words);
}

/** The remark that is least likely to be a misreading: typical, agreed on by every layer, short, and all on one side. */
function bestRemark(remarks, side, taken) {
  const aspects = spellings(remarks, "aspect"), opinions = spellings(remarks, "opinion");
  const typicality = (counts, span) => (span ? Math.log(counts.get(folded(span.text))) / Math.log(remarks.length + 1) : 0);
  const merit = ({review, record, aspect, opinion, quote}) => {
    const sentence = cutter(record.text)(quote.start, quote.end);
    const width = sentence.length + 2 * (sentence.match(/[\u3400-\u9fff]/g)?.length ?? 0);
    const others = record.opinions.filter(other => other !== opinion && quote.start <= other.start && other.end <= quote.end);
    return 2 * typicality(aspects, aspect) + typicality(opinions, opinion) + Boolean(opinion)
      + (aspect ? (aspect.label === side ? aspect.sureness : -2) : 0.5)
      + (toneOf(review.label) === side ? review.sureness : 0)
      - others.reduce((sum, other) => sum + (other.label === side ? 0.15 : 1), 0)
      - 0.7 * Math.abs(Math.log(width / BEST_QUOTE_WIDTH))
      - 3 * taken.has(review);
  };
  return commonestFirst(remarks.map(remark => [remark, merit(remark)]))[0]?.[0];
}

/** The part of a record from `start` to `end`, shortened around its spans, with only those marked. */
function quotation(text, {start, end}, spans) {
  const marked = Object.values(spans).flat().flatMap(span => (span.cause ? [span, span.cause] : [span]));
  const from = Math.max(start, Math.min(...marked.map(span => span.start)) - QUOTE_MARGIN);
  const to = Math.min(end, Math.max(...marked.map(span => span.end)) + QUOTE_MARGIN);
  return element("blockquote", null, from > start && "…", marks({text, ...spans}, {from, to}), to < end && "…");
}

function remarkQuotation({record, aspect, opinion, quote}) {
  return quotation(record.text, quote, {aspects: aspect ? [aspect] : [], opinions: opinion ? [opinion] : []});
}

/** The surest causes of an emotion, each from another sentence. */
function causeQuotations(reviews, word, most) {
  const caused = spreadOver(reviews).flatMap(({record}) => (
    record.emotions.filter(emotion => emotion.text === word && emotion.cause).map(emotion => ({record, emotion}))
  ));
  caused.sort((a, b) => b.emotion.cause.probability - a.emotion.cause.probability);
  return [...bucketed(caused, ({emotion}) => emotion.cause.text).values()].slice(0, most).map(([{record, emotion}]) => {
    const start = Math.min(emotion.start, emotion.cause.start), end = Math.max(emotion.end, emotion.cause.end);
    const before = cutter(record.text)(0, start).match(/[^，。！？,.!?\s]{0,20}$/u)[0];
    return quotation(record.text, {start: start - Array.from(before).length, end}, {emotions: [emotion]});
  });
}
