"""What holds for any names at all, and for every language's table."""

import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from custom_components.csi_rooms.evidence.names import AreaNames, DeviceNames, Matcher, Strength
from custom_components.csi_rooms.evidence.names.vocabulary import FOLDER, load_tables
from research.benchmarks import names as benchmark

LANGUAGES = sorted(load_tables())
WORDS = [
    *("guest", "room", "bath", "bedroom", "2", "two", "upstairs", "Zoë's", "Küche", "kueche", "licht", "&", "the"),
    *("front", "door", "hall", "remote", "tv", "客厅", "de", "s", "½", "AÄ00"),
]
names = st.one_of(st.text(max_size=20), st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join))
homes = st.lists(names, max_size=6, unique_by=lambda name: name.casefold().strip()).map(
    lambda found: [AreaNames(str(number), name) for number, name in enumerate(found)]
)
languages = st.sampled_from([*LANGUAGES, "sv", "pt-BR", ""])
USUAL = ["Kitchen", "Living room", "Guest bathroom", "Bedroom 2", "Zoë's room", "Back yard", "Küche", "Wine nook"]


def usual_home():
    return Matcher([AreaNames(name, name) for name in USUAL], "en")


@given(homes, languages, names, names, st.lists(names, max_size=3))
def test_any_names_give_a_sound_answer_whatever_the_order_of_areas(areas, language, given, default, entities):
    device = DeviceNames(given, default, entities)
    match, other = Matcher(areas, language).suggest(device), Matcher(areas[::-1], language).suggest(device)
    assert (match and (set(match.area_ids), match.strength)) == (other and (set(other.area_ids), other.strength))
    if match:
        assert set(match.area_ids) <= {area.id for area in areas}
        assert len(set(match.area_ids)) == len(match.area_ids) <= (1 if match.strength is Strength.STRONG else 2)
        assert match.text in (given, default, *entities)


@given(homes, languages)
def test_an_area_is_found_by_its_own_name(areas, language):
    matcher = Matcher(areas, language)
    for area in areas:
        assert matcher.find(area.name) == ([area.id] if area.name.strip() else [])


@given(st.text(st.characters(categories=["P", "So", "Z"], max_codepoint=0x20FF), max_size=5), st.text("abcxyz 123"))
def test_an_area_without_letters_matches_nothing(name, device):
    assume(not any(sign in name for sign in "&+/"))
    assert Matcher([AreaNames("signs", name)], "en").suggest(DeviceNames(device)) is None


@given(
    st.sampled_from(USUAL),
    st.sampled_from(["{} lamp", "lamp {}", "Shelly {} ceiling 3", "{}"]),
    st.sampled_from([" ", "_", "-", ".", "  "]),
    st.sampled_from([str.lower, str.upper, str.title, str]),
)
def test_spacing_and_case_do_not_matter(area, template, separator, case):
    match = usual_home().suggest(DeviceNames(case(template.format(area)).replace(" ", separator)))
    assert (match.area_ids, match.strength) == ((area,), Strength.STRONG)


@pytest.mark.parametrize("name", ["bad" * 10_000, "badbed" * 6 + "x", "9" * 10_000, "kitchen " * 10_000])
def test_endless_names_are_cut_short(name):
    match = usual_home().suggest(DeviceNames(name))
    assert (match and match.area_ids) == (("Kitchen",) if "kitchen" in name else None)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_table_is_complete_and_its_rooms_translate(language):
    english, table = (json.loads((FOLDER / f"{code}.json").read_bytes()) for code in ("en", language))
    assert table.keys() == english.keys()
    assert table["numbers"].keys() == english["numbers"].keys()
    assert table["qualifiers"].keys() <= english["qualifiers"].keys()
    assert table["appliances"].keys() <= english["rooms"].keys()
    matcher = Matcher([AreaNames(room, words[0]) for room, words in english["rooms"].items()], language)
    for room, words in table["rooms"].items():
        for word in words:
            assert room in matcher.suggest(DeviceNames(word)).area_ids, word


def test_the_invented_homes():
    counts = benchmark.score()
    ours, plain = counts[benchmark.ALL], counts[benchmark.PLAIN]
    assert ours["right"] >= 0.94 * (ours["right"] + ours["wrong"])
    assert ours["right"] > 2 * plain["right"]
