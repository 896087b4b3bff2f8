"""Model-written imitations of the exports of survey, review and support platforms."""

import json

import pytest

from sentclust import UsageError
from support.files import ARABIC_REVIEWS, REVIEWS, encode_workbook, format_csv

NAMES = [
    "Ann Lee",
    "Omar Said",
    "Mei Chan",
    "Tom Hill",
    "Sara Noor",
    "Raj Patel",
    "Eva Roth",
    "Li Wu",
]
TITLES = [
    "Quick service",
    "Wet parcel",
    "Nice fit",
    "No answer",
    "Good value",
    "Bad zip",
    "Happy",
    "Refund",
]
REPLIES = [
    f"Hello {name}, thank you for your feedback about {title}. Our team has noted: {detail}."
    for name, title, detail in zip(NAMES, TITLES, reversed(REVIEWS), strict=True)
]
ARABIC_REPLIES = [
    f"عزيزي العميل، نشكرك على وقتك وقد سجلنا التالي: {t}" for t in ARABIC_REVIEWS[::-1]
]
DESCRIPTIONS = [
    f"The {item} is made from {material}, ships flat in recycled card and includes a {extra}"
    for item, material, extra in zip(
        ["desk", "lamp", "coat", "kettle", "shelf", "rucksack", "blanket", "stool"],
        ["oak", "brass", "wool", "steel", "pine", "canvas", "cotton", "beech"],
        ["drawer", "bulb", "hood", "filter", "bracket", "strap", "pouch", "cushion"],
        strict=True,
    )
]
OPTIONS = [
    "Paying my bills online",
    "Sending money to family",
    "Checking my balance",
    "Saving for a trip",
]
CHECKBOXES = [
    ", ".join(o for bit, o in enumerate(OPTIONS) if mask >> bit & 1) for mask in range(7, 15)
]
LIKERT = [
    "Neither satisfied nor dissatisfied",
    "Somewhat satisfied with it",
    "Not at all satisfied",
] * 3
DATES = [f"2026-03-0{day} 10:00:00" for day in range(1, 9)]
STARS = [5, 1, 5, 2, 4, 1, 5, 1]
TEXT = object()


def build_export(header_rows, columns, texts):
    """Return `header_rows` above the rows of `columns`, with `texts` for the `TEXT` column."""
    columns = [texts if column is TEXT else column for column in columns]
    return [*header_rows, *map(list, zip(*columns, strict=False))]


TABLES = {
    "qualtrics": (
        [
            ["StartDate", "Progress", "Q1", "Q2"],
            ["Start Date", "Progress", "How satisfied are you?", "Tell us why you gave that score"],
            [f'{{"ImportId":"{name}"}}' for name in ("startDate", "progress", "QID1", "QID2_TEXT")],
        ],
        [DATES, [100] * 8, LIKERT, TEXT],
    ),
    "qualtrics without import ids": (
        [["StartDate", "Q1", "Q2"], ["Start Date", "How many stars?", "Anything to add?"]],
        [DATES, STARS, TEXT],
    ),
    "qualtrics in arabic": (
        [["StartDate", "Q1", "Q2"], ["تاريخ البدء", "كم نجمة تعطينا؟", "ما سبب تقييمك؟"]],
        [DATES, STARS, TEXT],
    ),
    "surveymonkey": (
        [
            [
                "Respondent ID",
                "Start Date",
                "Which do you use?",
                "",
                "Please tell us about your last order with us",
            ],
            ["", "", "Website", "Mobile app", "Open-Ended Response"],
        ],
        [range(100, 108), DATES, ["Website", ""] * 4, ["", "Mobile app"] * 4, TEXT],
    ),
    "surveymonkey in arabic": (
        [
            ["رقم المستجيب", "التاريخ", "ماذا تستخدم؟", "", "ما رأيك في الخدمة؟"],
            ["", "", "الموقع", "التطبيق", "إجابة مفتوحة"],
        ],
        [range(100, 108), DATES, ["الموقع", ""] * 4, ["", "التطبيق"] * 4, TEXT],
    ),
    "orange": ([["stars", "remark"], ["continuous", "string"], ["class", "meta"]], [STARS, TEXT]),
    "google forms": (
        [
            [
                "Timestamp",
                "What is your full name?",
                "Which features do you use?",
                "How was it?",
                "Is there anything else that you would like us to know",
            ]
        ],
        [DATES, NAMES, CHECKBOXES, LIKERT, TEXT],
    ),
    "google forms in arabic": (
        [["طابع زمني", "ما اسمك؟", "ما الخدمات التي تستخدمها؟", "ملاحظات أخرى"]],
        [
            DATES,
            NAMES,
            [
                "دفع الفواتير;تحويل الأموال",
                "تحويل الأموال;شحن الرصيد",
                "دفع الفواتير",
                "شحن الرصيد;دفع الفواتير",
            ]
            * 2,
            TEXT,
        ],
    ),
    "typeform": (
        [["#", "Rate us from one to five", "Thanks! Why that score?", "Submit Date (UTC)"]],
        [[f"a8f{n}k2" for n in range(8)], STARS, TEXT, DATES],
    ),
    "google play": (
        [["Package Name", "Star Rating", "Review Title", "Review Text", "Developer Reply Text"]],
        [["com.example.app"] * 8, STARS, TITLES, TEXT, REPLIES],
    ),
    "play scraper": (
        [["userName", "content", "score", "replyContent"]],
        [NAMES, TEXT, STARS, REPLIES],
    ),
    "trustpilot": (
        [["Review Username", "Review Title", "Review Content", "Review Stars", "Company Response"]],
        [NAMES, TITLES, TEXT, STARS, REPLIES],
    ),
    "zendesk": (
        [["Requester", "Subject", "Description", "Satisfaction Score", "Created at"]],
        [NAMES, TITLES, TEXT, ["Good", "Bad"] * 4, DATES],
    ),
    "help desk": ([["id", "Ticket Description", "Resolution"]], [range(8), TEXT, DESCRIPTIONS]),
    "support ticket": ([["id", "Customer message", "Agent notes"]], [range(8), TEXT, DESCRIPTIONS]),
    "shop": ([["sku", "description", "Customer opinion"]], [range(8), DESCRIPTIONS, TEXT]),
    "shop with unknown name": (
        [["id", "Product description", "VoC"]],
        [range(8), DESCRIPTIONS, TEXT],
    ),
    "reply with unknown name": ([["date", "In", "Out"]], [DATES, TEXT, REPLIES]),
    "hotel in arabic": ([["التاريخ", "كلام النزيل", "رد الفندق"]], [DATES, TEXT, ARABIC_REPLIES]),
    "class named feedback": (
        [["id", "Feedback", "Details"]],
        [range(8), ["Praise", "Complaint"] * 4, TEXT],
    ),
    "incident log": (
        [["number", "short_description", "description", "close_notes"]],
        [range(8), TITLES, TEXT, DESCRIPTIONS],
    ),
    "complaints in arabic": (
        [["م", "مقدم الشكوى", "تفاصيل الشكوى", "الإجراء المتخذ"]],
        [range(8), NAMES, TEXT, DESCRIPTIONS],
    ),
    "jotform": ([["Street Address Line 1", "Your thoughts"]], [DESCRIPTIONS, TEXT]),
    "kobo": (
        [["start", "q1", "q2"], ["start", "ما تقييمك؟", "ما رأيك في الخدمة؟"]],
        [DATES, STARS, TEXT],
    ),
    "horizontal rule": ([["id", "comment"], ["--", "-------"]], [range(8), TEXT]),
    "unit and type": ([["id", "wait", "comment"], ["", "min", "text"]], [range(8), STARS, TEXT]),
    "unit and scale": ([["mass", "stars", "comment"], ["kg", "1-5", ""]], [range(8), STARS, TEXT]),
    "constant named comment": ([["id", "comment", "Q7"]], [range(8), [DESCRIPTIONS[0]] * 8, TEXT]),
}


@pytest.mark.parametrize("texts", [REVIEWS, ARABIC_REVIEWS], ids=["english", "arabic"])
@pytest.mark.parametrize("platform", TABLES)
def test_finds_text_in_tabular_export(read_file, platform, texts):
    rows = build_export(*TABLES[platform], texts)
    assert read_file("a.csv", format_csv(rows)).documents.to_list() == texts
    assert read_file("a.csv", format_csv(rows, delimiter=";")).documents.to_list() == texts
    assert read_file("a.xlsx", encode_workbook(Data=rows)).documents.to_list() == texts


def test_reports_extra_header_rows_and_question(read_csv):
    content = format_csv(build_export(*TABLES["qualtrics"], REVIEWS))
    corpus = read_csv(content)
    assert (corpus.source["text"], corpus.source["question"]) == (
        "Q2",
        "Tell us why you gave that score",
    )
    assert "skipped 2 extra header" in corpus.warnings[0]
    assert read_csv(content, text=("how satisfied are you?",)).source["text"] == "Q1"


def test_names_option_columns_after_their_question(read_csv):
    corpus = read_csv(format_csv(build_export(*TABLES["surveymonkey"], REVIEWS)))
    assert corpus.table.columns[3] == "Which do you use? - Mobile app"


def test_skips_units_row_of_dashes(read_csv):
    rows = build_export([["date", "review", "stars"], ["", "", "-"]], [DATES, TEXT, STARS], REVIEWS)
    corpus = read_csv(format_csv(rows))
    assert corpus.documents.to_list() == list(REVIEWS)
    assert "skipped 1 extra header" in corpus.warnings[0]


@pytest.mark.parametrize(
    "first_row",
    [
        ["", "N/A", "Why so slow?"],
        ["unknown", "", "Is it a joke? Really?"],
        ["", "", "text"],
        ["", "-", "-"],
    ],
)
def test_incomplete_first_row_is_data(read_csv, first_row):
    rows = build_export([["date", "stars", "review"], first_row], [DATES, STARS, TEXT], REVIEWS)
    assert read_csv(format_csv(rows)).documents.to_list() == [first_row[2], *REVIEWS]


@pytest.mark.parametrize(
    "names",
    [
        ("Positive review", "Negative review"),
        ("pros", "cons"),
        ("Liked", "Disliked"),
        ("الإيجابيات", "السلبيات"),
    ],
)
def test_joins_opposed_columns(read_csv, names):
    rows = build_export([["Review title", *names]], [TITLES, TEXT, REVIEWS[::-1]], REVIEWS)
    corpus = read_csv(format_csv(rows))
    assert corpus.text_columns == names
    assert "joined" in corpus.warnings[-1]


@pytest.mark.parametrize(
    "names",
    [
        ("What went well?", "What should change?"),
        ("review", "comment"),
        ("Q4", "Q5"),
        ("description", "VoC"),
    ],
)
def test_lists_commands_for_equally_plausible_columns(read_csv, names):
    content = format_csv(build_export([["id", *names]], [range(8), TEXT, REVIEWS[::-1]], REVIEWS))
    with pytest.raises(UsageError, match="equally likely") as error:
        read_csv(content)
    assert str(error.value).count("sentclust run") == 2
    assert all(name in str(error.value) for name in names)
    assert read_csv(content, excluded=(names[1].upper(),)).documents.to_list() == REVIEWS


def build_records(build_record, texts):
    return [build_record(text, index) for index, text in enumerate(texts)]


def build_youtube_thread(text, index):
    snippet = {
        "textDisplay": f"{text}<br>",
        "textOriginal": text,
        "authorDisplayName": NAMES[index],
    }
    replies = {"comments": [{"snippet": {"textOriginal": reply}} for reply in REPLIES[:3]]}
    return {"snippet": {"topLevelComment": {"snippet": snippet}}, "replies": replies}


def build_play_review(text, index):
    comments = [{"userComment": {"text": text, "starRating": STARS[index]}}]
    return {
        "authorName": NAMES[index],
        "comments": comments + [{"developerComment": {"text": REPLIES[index]}}] * (index % 2),
    }


def build_typeform_response(text, index):
    answers = [
        {"field": {"id": "a1", "ref": "who"}, "type": "text", "text": NAMES[index]},
        {"field": {"id": "b2", "ref": "q2"}, "type": "number", "number": STARS[index]},
        {"field": {"id": "c3", "ref": "q3"}, "type": "text", "text": text},
    ]
    return {"token": f"x{index}", "answers": answers}


def build_surveymonkey_response(text, index):
    questions = [
        {"id": "11", "answers": [{"choice_id": "5"}]},
        {"id": "12", "answers": [{"text": text}]},
    ]
    return {"id": str(index), "pages": [{"id": "1", "questions": questions}]}


def build_forms_response(text, index):
    answers = {
        "1a": {"questionId": "1a", "textAnswers": {"answers": [{"value": str(STARS[index])}]}}
    }
    answers["2b"] = {"questionId": "2b", "textAnswers": {"answers": [{"value": text}]}}
    return {"responseId": f"r{index}", "answers": answers}


DOCUMENTS = {
    "app store connect": lambda texts: {
        "data": build_records(
            lambda text, i: {"id": i, "attributes": {"title": TITLES[i], "body": text}}, texts
        ),
        "included": [{"attributes": {"responseBody": reply}} for reply in REPLIES],
    },
    "app store feed": lambda texts: {
        "feed": {
            "entry": build_records(
                lambda text, i: {"title": {"label": TITLES[i]}, "content": {"label": text}}, texts
            ),
            "link": [{"attributes": {"rel": "self"}}, {"attributes": {"rel": "next"}}],
        }
    },
    "google play": lambda texts: {"reviews": build_records(build_play_review, texts)},
    "youtube": lambda texts: {"items": build_records(build_youtube_thread, texts)},
    "video": lambda texts: {
        "description": " ".join(DESCRIPTIONS),
        "chapters": [{"title": title} for title in TITLES],
        "comments": [{"text": text} for text in texts],
    },
    "trustpilot": lambda texts: {
        "reviews": build_records(
            lambda text, i: {"text": text, "companyReply": {"text": REPLIES[i]} if i else None},
            texts,
        )
    },
    "zendesk": lambda texts: {
        "tickets": build_records(
            lambda text, i: {"subject": TITLES[i], "description": text, "tags": ["web", "vip"]},
            texts,
        ),
        "users": [{"name": name} for name in NAMES],
    },
    "freshdesk": lambda texts: [
        {"description": f'<div dir="ltr">{text}</div>', "description_text": text} for text in texts
    ],
    "twitter": lambda texts: {
        "data": [{"text": text} for text in texts],
        "includes": {"tweets": [{"text": text} for text in DESCRIPTIONS[:4]]},
    },
    "reddit": lambda texts: {
        "data": {
            "children": [{"kind": "t1", "data": {"body": text, "replies": ""}} for text in texts]
        }
    },
    "graphql": lambda texts: {
        "data": {"shop": {"reviews": {"edges": [{"node": {"body": text}} for text in texts]}}}
    },
    "typeform": lambda texts: {"items": build_records(build_typeform_response, texts)},
    "surveymonkey": lambda texts: {"data": build_records(build_surveymonkey_response, texts)},
    "google forms": lambda texts: {"responses": build_records(build_forms_response, texts)},
    "google sheets": lambda texts: {"values": [["id", "review"], *enumerate(texts)]},
    "firebase": lambda texts: {
        "feedback": {f"-N{i}": {"message": text} for i, text in enumerate(texts)}
    },
    "pages": lambda texts: [
        {"page": i, "results": [{"comment": text} for text in texts[i : i + 4]]} for i in (0, 4)
    ],
    "products": lambda texts: [
        {
            "name": TITLES[i],
            "description": DESCRIPTIONS[i],
            "reviews": [{"body": text} for text in texts[i : i + 2]],
        }
        for i in range(0, 8, 2)
    ],
    "grouped": lambda texts: {
        "may": [{"text": t} for t in texts[:5]],
        "june": [{"text": t} for t in texts[5:]],
    },
    "arabic keys": lambda texts: {
        "البيانات": build_records(
            lambda text, i: {"التعليق": {"النص": text}, "الرد": ARABIC_REPLIES[i]}, texts
        )
    },
}


@pytest.mark.parametrize("texts", [REVIEWS, ARABIC_REVIEWS], ids=["english", "arabic"])
@pytest.mark.parametrize("platform", DOCUMENTS)
def test_finds_text_in_json_export(read_file, platform, texts):
    corpus = read_file("a.json", json.dumps(DOCUMENTS[platform](texts), indent=1))
    assert corpus.documents.to_list() == texts
