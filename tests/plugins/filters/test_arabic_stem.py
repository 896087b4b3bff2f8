"""The `arabic-stem` filter."""

import pytest

from sentclust_plugins.filters.arabic_stem import ArabicStem
from support.text import extract_spellings, extract_terms


@pytest.mark.parametrize(
    "forms",
    [
        "وزير الوزير والوزير ووزير للوزير بالوزير وزيرها",
        "كتاب الكتاب والكتاب وكتاب كتابه فالكتاب",
        "لاعب اللاعب اللاعبين لاعبون واللاعبات",
        "وطن الوطن الوطني الوطنية وطنية",
        "التزام الالتزام والتزام التزامات",
        "وكالة الوكالة وكالات للوكالات",
        "جيد جيدا جيدة الجيد",
    ],
)
def test_inflected_forms_share_one_stem(forms):
    assert len(set(extract_terms(forms, ArabicStem()))) == 1


def test_unrelated_words_keep_distinct_stems():
    assert len(set(extract_terms("وزارة زار وجود جودة", ArabicStem()))) == 4


def test_spells_stem_as_highest_frequency_word():
    assert extract_spellings("الحكومة حكومات الحكومة", ArabicStem()) == ["الحكومة"] * 3
