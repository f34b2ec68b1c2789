"""Public sets with categories. Each example is a text and its gold (aspect, opinion, category) triples."""

import json
import re
import zlib
from ast import literal_eval
from collections import defaultdict
from csv import DictReader
from functools import partial
from xml.etree import ElementTree

from paddle_senti.core.resources import Resource


def path(file):
    return Resource(file, advice="corpora/README.md says where the sets come from.").path()


def semeval(split):
    """Its training set serves for development. Sentences that are only miscellaneous stay, with no category."""
    file = "Restaurants_Test_Gold.xml" if split == "test" else "Restaurants_Train_v2.xml"
    for sentence in ElementTree.parse(path(f"semeval2014/{file}")).iter("sentence"):
        categories = [each.get("category") for each in sentence.iter("aspectCategory")]
        yield sentence.findtext("text"), [(None, None, name) for name in categories if "miscellaneous" not in name]


def memd(domain, split):
    """A category such as Shoes#Size is named by its attribute if that is a topic by itself, and else by its entity."""
    attributes = {"prices", "price", "size", "looking", "plot", "characters", "author", "cleanliness", "comfort"}
    attributes |= {"usability", "portability"}
    for item in json.loads(path(f"memd_absa/{domain.title()}/{split.title()}.json").read_bytes()):
        triples = []
        for quad in item["quadruples"]:
            entity, _, attribute = quad["category"].lower().replace("_", " ").partition("#")
            is_product = entity in (
                "book",
                "shoes",
                "clothing",
                "top",
                "bottom",
                "socks",
                "hotel",
                "laptop",
                "restaurant",
            )
            name = attribute if is_product or attribute in attributes else entity
            aspect, opinion = (quad[part] for part in ("aspect", "opinion"))
            triples.append((*(" ".join(each["term"]) if each["from"] >= 0 else "" for each in (aspect, opinion)), name))
        yield item["raw_words"], triples


def makeup(split):
    triples = defaultdict(list)
    for row in _rows("zhijiang_makeup/Train_labels.csv"):
        triples[row["id"]].append((row["AspectTerms"].strip("_"), row["OpinionTerms"].strip("_"), row["Categories"]))
    for row in _rows("zhijiang_makeup/Train_reviews.csv"):
        if _half(row["Reviews"]) == split:
            yield row["Reviews"], triples[row["id"]]


def phones(language, split):
    """M-ABSA's, which have no opinion words."""
    for line in path(f"m_absa/phone/{language}/{split}.txt").read_text("utf-8").splitlines():
        text, _, labels = line.partition("####")
        yield text, [(None, None, re.sub("#.*", "", category)) for _, category, _ in literal_eval(labels)]


def _rows(file):
    with path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(DictReader(stream))


def _half(text):
    return ("dev", "test")[zlib.crc32(text.encode()) % 2]


SETS = {
    "semeval": semeval,
    **{f"memd_{name}": partial(memd, name) for name in ("books", "clothing", "hotel", "laptop", "restaurant")},
    "makeup": makeup,
    "phones_en": partial(phones, "en"),
}
UNNAMED = {"miscellaneous", "其他", "none", ""}
"""Categories that no name describes."""
