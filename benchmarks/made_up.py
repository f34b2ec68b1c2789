"""Made-up reviews of a made-up chain of restaurants, with the records that a perfect model would give them.

Deliveries get worse in the last three months, and the staff of one branch are rude. Nothing else differs but by chance.
"""

import datetime
import random
import re

COLUMNS = ["date", "branch", "stars", "review"]
BRANCHES = {"Old Town": 30, "Riverside": 25, "Station Road": 22, "University": 16, "Harbour": 6, "Airport kiosk": 0.8}
# For each topic: how often it is praised and criticised, the stars that a complaint costs, and the sentences.
# [An aspect] and {an opinion} are marked.
TOPICS = {
    "food": (0.6, 0.08, 1.7, [
        "The [food] was {delicious} from start to finish.", "We thought the [food] was {excellent}.",
        "Really {tasty} [food], as always.", "Every [dish] we ordered was {fresh}.",
    ], [
        "The [food] was {cold} by the time we got it.", "Sadly the [food] was {bland} this time.",
        "My [dish] was {greasy} and I left half of it.",
    ]),
    "staff": (0.36, 0.04, 1.2, [
        "The [staff] were {friendly} and looked after us well.", "Our [waiter] was {attentive} all evening.",
        "Such {helpful} [staff]!",
    ], [
        "The [staff] were {rude} when we asked for the bill.", "Our [waiter] was {rude} to my mother.",
        "The [waitress] was {unfriendly} from the moment we sat down.",
    ]),
    "delivery": (0.09, 0.04, 1.3, [
        "The [delivery] was {quick}, even on a Friday night.", "Very {fast} [delivery].",
    ], [
        "The [delivery] was {late} again, by nearly an hour.", "Painfully {slow} [delivery] on a quiet Tuesday.",
        "Our [delivery] was {late} and nobody rang to tell us.",
    ]),
    "price": (0.08, 0.13, 0.5, [
        "The [prices] are {reasonable} for this part of town.", "Very {fair} [prices].",
    ], [
        "The [prices] are {too high} for a weekday lunch.", "It has become {too expensive} for us.",
        "The new [prices] are {steep}.",
    ]),
    "atmosphere": (0.16, 0.03, 0.4, [
        "The [atmosphere] is {cosy} on a winter evening.", "A {lovely} [atmosphere] for a birthday.",
    ], [
        "The [atmosphere] was {gloomy} at lunchtime.", "The [atmosphere] is {noisy}, so talking is hard.",
    ]),
    "portions": (0.07, 0.045, 0.6, [
        "The [portions] are {generous} enough to share.", "Really {generous} [portions].",
    ], [
        "The [portions] were {tiny} and we left hungry.", "The [portions] are {too small} for a main course.",
    ]),
    "coffee": (0.11, 0.02, 0.3, [
        "The [coffee] is {excellent}, so stay for a cup.", "They make {great} [coffee].",
    ], [
        "The [coffee] was {bitter} and lukewarm.", "The [coffee] tasted {burnt}.",
    ]),
}  # fmt: skip
OPENINGS = [
    "We came on a Sunday.",
    "This was our second order.",
    "I came with friends.",
    "We had the set menu.",
]


def made_up(count, seed=0, troubles=True):
    """Each review's cells and record. Without `troubles`, all branches and months are alike."""
    chance = random.Random(seed)
    for _ in range(count):
        date = datetime.date(2025, 1, 1) + datetime.timedelta(chance.randrange(365))
        (branch,) = chance.choices(list(BRANCHES), list(BRANCHES.values()))
        worse = {"delivery": 4 if date.month >= 10 else 1, "staff": 5.5 if branch == "Station Road" else 1}
        said, stars = [], chance.gauss(4.6, 0.45)
        for topic, (praised, criticised, cost, praise, complaints) in TOPICS.items():
            if chance.random() < criticised * (worse.get(topic, 1) if troubles else 1):
                said.append((topic, "negative", chance.choice(complaints)))
                stars -= cost
            elif chance.random() < praised:
                said.append((topic, "positive", chance.choice(praise)))
        chance.shuffle(said)
        record = record_of(said, chance.choice(OPENINGS) if not said or chance.random() < 0.5 else "")
        yield [date.isoformat(), branch, min(5, max(1, round(stars))), record["text"]], record


def record_of(said, opening=""):
    """A record with topics, from `(topic, label, marked sentence)`. It is negative unless praise is in the majority."""
    text, aspects, opinions = opening, [], []
    for topic, label, sentence in said:
        text += " " if text else ""
        aspect = len(aspects) if "[" in sentence else None
        for piece in re.split(r"(\[.*?\]|\{.*?\})", sentence):
            words = piece.strip("[]{}")
            span = {"text": words, "start": len(text), "end": len(text) + len(words), "label": label, "topic": topic}
            if piece.startswith("["):
                aspects.append({**span, "probabilities": {label: 0.9}})
            elif piece.startswith("{"):
                opinions.append({**span, "aspect": aspect})
            text += words
    praise = sum(label == "positive" for _, label, _ in said)
    label = "neutral" if not said else "positive" if 2 * praise > len(said) else "negative"
    topics = [{"name": topic, "label": label} for topic, label, _ in said]
    record = {"text": text, "label": label, "probabilities": {label: 0.9}}
    return {**record, "aspects": aspects, "opinions": opinions, "topics": topics}
