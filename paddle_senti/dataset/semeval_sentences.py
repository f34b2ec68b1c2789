"""SemEval-2016's review sentences, each with the polarity that all of its opinions share."""

from paddle_senti.core.resources import Resource
from paddle_senti.dataset.aspects.corpora import SEMEVAL_ADVICE
from paddle_senti.dataset.aspects.semeval import parsed
from paddle_senti.dataset.corpus import Corpus
from paddle_senti.dataset.splits import hold_out
from paddle_senti.document import NEGATIVE, POSITIVE, Document

FILES = {
    "laptop16_sentences": ("semeval2016/ABSA16_Laptops_Train_SB1_v2.xml", "semeval2016/EN_LAPT_SB1_TEST_.xml.gold"),
    "rest16_sentences": ("semeval2016/ABSA16_Restaurants_Train_SB1_v2.xml", "semeval2016/EN_REST_SB1_TEST.xml.gold"),
    "phone16_sentences": ("semeval2016_zh/Chinese_phones_training.xml", "semeval2016_zh/CH_PHNS_SB1_TEST_.xml"),
    "camera16_sentences": ("semeval2016_zh/camera_training.xml", "semeval2016_zh/CH_CAME_SB1_TEST_.xml"),
}


def corpus(name: str) -> Corpus:
    whole, test = map(_read, FILES[name])
    train, dev = hold_out(whole, 0.1)
    return Corpus(train, dev, test)


def _read(name: str) -> list[Document]:
    examples = []
    for sentence in parsed(Resource(name, advice=SEMEVAL_ADVICE.format("2016/task5")).path()).iter("sentence"):
        polarities = {opinion.get("polarity", "") for opinion in sentence.iter("Opinion")}
        if polarities in ({POSITIVE}, {NEGATIVE}):
            examples.append(Document(sentence.findtext("text", ""), polarities.pop()))
    return examples
