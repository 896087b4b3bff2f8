"""Model-written texts, and functions that encode tables as files."""

import csv
import io
import zipfile

import openpyxl

HEADER = ["id", "text", "label"]
TEXTS = {
    "cp1252": [
        "Great phone, and the battery lasts two days.",
        'I don’t love it; the café next door is "fine".',
        "It broke after a week | nobody answered.\nNever again!",
        "NA",
    ],
    "cp1256": [
        "الهاتف ممتاز، والبطارية تدوم يومين.",
        'لا أحبه; لكن المقهى المجاور "جيد".',
        "تعطل بعد أسبوع, ولم يرد أحد.\nلن أشتري مرة أخرى!",
        "توصيل سريع وسعر مناسب",
    ],
}
REVIEWS = [
    "Checkout was quick and the driver was polite",
    "My parcel arrived soaked, two days late",
    "Lovely fabric, fits exactly as shown",
    "Nobody picks up the phone",
    "Cheap, cheerful and easy to assemble",
    "The zip jammed on its first outing",
    "Would order again without hesitation",
    "Charged twice and still waiting for a refund",
]
ARABIC_REVIEWS = [
    "الدفع كان سريعا والمندوب مهذب",
    "وصل الطرد مبللا، ومتأخرا يومين",
    "خامة جميلة ومقاس مضبوط",
    "لا أحد يرد على الهاتف",
    "رخيص وسهل التركيب جدا",
    "السحاب تعطل من أول استخدام",
    "سأطلب مرة أخرى بلا تردد",
    "خصموا المبلغ مرتين وما زلت أنتظر",
]


def build_rows(texts):
    return [[f"00{index}", text, ["pos", "neg"][index % 2]] for index, text in enumerate(texts)]


def format_csv(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


def encode_parquet(table):
    table.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def encode_workbook(**rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def encode_zip(content_by_name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in content_by_name.items():
            archive.writestr(name, content)
    return buffer.getvalue()
