import csv
import json
import random
import tarfile

import pytest

from spacy_propaganda.cli import main
from spacy_propaganda.scoring import Fragment, score_flc, score_si, score_slc, score_tc

GOLD = "7\tName_Calling,Labeling\t0\t10\n7\tDoubt\t20\t40\n8\tDoubt\t5\t15\n"
PREDICTED = "7\tName_Calling,Labeling\t5\t10\n7\tSlogans\t20\t40\n"


@pytest.fixture
def score(tmp_path, capsys):
    def run(task, predicted, gold=GOLD, as_json=True):
        for name, content in (("gold", gold), ("pred", predicted)):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        files = ["--gold", str(tmp_path / "gold"), "--pred", str(tmp_path / "pred")]
        code = main(["score", "--task", task, *files, *["--json"] * as_json])
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if as_json else out

    return run


def test_scores_agree_with_the_official_scorers(data, score):
    with (data / "scorer-cases" / "expected.tsv").open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert cases
    with tarfile.open(data / "ptc-2020.tgz") as archive:
        for case in cases:
            gold = archive.extractfile(f"datasets/{case['gold']}").read()
            got = score(
                case["task"], (data / "scorer-cases" / case["predictions"]).read_bytes(), gold
            )
            for measure in ("precision", "recall", "f1"):
                assert got[measure] == pytest.approx(float(case[measure]), abs=1e-6), case


def test_a_worked_example(score):
    si, flc = score("si", PREDICTED), score("flc", PREDICTED)
    assert (si["precision"], si["recall"]) == (1, 0.5)
    assert (flc["precision"], flc["recall"]) == (0.5, 0.5 / 3)
    assert flc["per_technique"]["Name_Calling,Labeling"]["f1"] == pytest.approx(2 / 3)
    assert flc["per_technique"]["Doubt"] == {"precision": 0, "recall": 0, "f1": 0, "support": 2}
    assert "0.66667" in score("flc", PREDICTED, as_json=False)
    assert score("flc", "")["f1"] == 0


def test_predictions_for_an_article_without_gold_are_false_alarms_and_named(tmp_path, capsys):
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "pred").write_text("8\t5\t15\n9\t0\t5\n")
    main(["score", "--task", "si", "--json", f"--gold={tmp_path}/gold", f"--pred={tmp_path}/pred"])
    out, err = capsys.readouterr()
    assert json.loads(out)["precision"] == 0.5
    assert "such as '9'" in err


def by_characters(gold, predicted):
    def merged(fragments):
        groups = []
        for f in fragments:
            cells = {(f.article, f.label, i) for i in range(f.start, f.end)}
            groups = [g for g in groups if not g & cells] + [
                cells.union(*(g for g in groups if g & cells))
            ]
        return groups

    def share(these, those):
        return sum(len(a & b) / len(a) for a in these for b in those) / max(len(these), 1)

    return share(merged(predicted), merged(gold)), share(merged(gold), merged(predicted))


def test_overlap_scores_equal_a_count_of_characters():
    rng = random.Random(0)

    def draw():
        starts = rng.choices(range(40), k=rng.randrange(12))
        return [
            Fragment(rng.choice("12"), s, s + rng.randint(1, 9), rng.choice("AB")) for s in starts
        ]

    for _ in range(300):
        gold, predicted = draw(), draw()
        bare = [[Fragment(*f[:3]) for f in side] for side in (gold, predicted)]
        for measure, sides in ((score_flc, (gold, predicted)), (score_si, bare)):
            got = measure(gold, predicted)
            assert (got["precision"], got["recall"]) == pytest.approx(by_characters(*sides))


def test_tc_takes_the_labels_of_one_offset_pair_in_any_order():
    gold = [Fragment("1", 0, 5, "A"), Fragment("1", 0, 5, "B")]
    assert score_tc(gold, gold[::-1])["f1"] == 1
    assert score_tc(gold, [gold[0], gold[0]])["f1"] == 0.5


def test_slc_counts_each_sentence_that_a_span_touches():
    sentences = [Fragment(a, start, start + 10) for a in "12" for start in (0, 10, 20)]
    got = score_slc(
        [Fragment("1", 8, 20)], [Fragment("1", 10, 11), Fragment("2", 0, 30)], sentences
    )
    assert (got["precision"], got["recall"]) == (0.25, 0.5)


@pytest.mark.parametrize(
    "saved",
    [
        PREDICTED.replace("\n", "\r\n").encode("utf-8-sig"),
        PREDICTED.encode("utf-16"),
        PREDICTED.replace("\t", ";"),
        PREDICTED.replace("\t", ","),
        PREDICTED.upper(),
        "Run 3\n\n" + PREDICTED.replace("7\t", "7.0\t"),
        "Run 3\n\nid\ttechnique\tstart\tend\n" + PREDICTED.replace("\n", "\n\t\t\t\n"),
        '"7","Name_Calling,Labeling","5","10"\n"7","Slogans","20","40"',
        json.dumps(
            {
                "id": "dev/article7.txt",
                "spans": [
                    {"start": 5, "end": 10, "label": "Name_Calling,Labeling"},
                    {"start": 20, "end": 40, "label": "Slogans"},
                ],
            }
        ),
    ],
)
def test_a_file_as_people_save_it_scores_as_the_clean_one(score, saved):
    assert score("flc", saved) == score("flc", PREDICTED)


@pytest.mark.parametrize(
    ("task", "predicted", "message"),
    [
        ("flc", "7\t0\t10\n", "needs a technique"),
        ("si", "7\t10\t10\n", "line 1: 10-10 is not a span"),
        ("si", "7\t0\t5\n7\t-1\t5\n", "line 2: expected"),
        ("si", "7\tfive\n7\t0\t5\n", "line 1: expected"),
        ("flc", "7\tDuobt\t0\t10\n", "'Duobt' is not a technique"),
        ("si", "Some prose.\n", "line 1: expected"),
        ("si", "x7\t0\t10\n", "No article id is in both"),
        ("tc", PREDICTED, "one prediction for each gold row"),
        ("si", '{"id": 7, "status": "too_long", "spans": []}', "was not tagged"),
        ("si", '{"id": 7}', "line 1: not a result"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(score, task, predicted, message):
    assert message in score(task, predicted)
