"""SemEval-2014 and 2016 (Pontiki et al.), and the Chinese aspect sets of Peng et al. (2018; research only)."""

import random
from collections.abc import Sequence

from paddle_senti.core.resources import Resource
from paddle_senti.dataset.aspects.formats import read_aspects
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import NEGATIVE, NEUTRAL, POSITIVE, Aspect, Document
from paddle_senti.tables.labels import LabelledSettings

SEMEVAL_ADVICE = "SemEval's organisers distribute it under their own terms: see https://alt.qcri.org/semeval{}/."
PRODUCTS = ("camera", "car", "notebook", "phone")
_CHINESE = "It is among the Chinese sets of https://github.com/yangheng95/ABSADatasets."


def laptop14() -> Corpus:
    return _semeval("2014/task4", "Laptop_Train_v2.xml", "Laptops_Test_Gold.xml")


def rest14() -> Corpus:
    return _semeval("2014/task4", "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml")


def rest16() -> Corpus:
    return _semeval("2016/task5", "ABSA16_Restaurants_Train_SB1_v2.xml", "EN_REST_SB1_TEST.xml.gold")


def chinese(products: Sequence[str] = PRODUCTS, *, joined: bool = False) -> Corpus:
    """Its sentences are short and have one aspect. `joined` adds, to each split, pairs of opposite polarity."""
    splits: list[list[Document]] = [[], [], []]
    for product in products:
        train, test = (_read(f"chinese_absa/apc/{product}.{half}.txt", _CHINESE) for half in ("train", "test"))
        for split, clauses in zip(splits, (*hold_out(train, 0.1), test), strict=True):
            split += [*clauses, *(_opposite_pairs(clauses) if joined else [])]
    return Corpus(splits[0], splits[1], splits[2], {"polarity": (POSITIVE, NEGATIVE)})


def _semeval(task: str, *names: str) -> Corpus:
    whole, test = (_read(f"semeval{task[:4]}/{name}", SEMEVAL_ADVICE.format(task)) for name in names)
    train, dev = hold_out(whole, 0.1)
    return Corpus(train, dev, test, {"polarity": (POSITIVE, NEGATIVE, NEUTRAL)})


def _read(name: str, advice: str) -> list[Document]:
    return read_aspects(Resource(name, advice=advice).path(), LabelledSettings())


def _opposite_pairs(clauses: Sequence[Document]) -> list[Document]:
    """Each positive clause, before or after a negative one."""
    praise = [clause for clause in clauses if set(clause.labels("polarity")) == {POSITIVE}]
    blame = [clause for clause in clauses if set(clause.labels("polarity")) == {NEGATIVE}]
    chance, pairs = random.Random(0), []
    for clause in praise if blame else []:
        first, second = chance.sample([clause, chance.choice(blame)], 2)
        shift = len(first.text) + 1
        moved = [Aspect(aspect.start + shift, aspect.end + shift, aspect.label) for aspect in second.aspects or ()]
        pairs.append(Document(f"{first.text}，{second.text}", aspects=[*(first.aspects or ()), *moved]))
    return pairs
