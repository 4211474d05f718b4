"""Each kind of name, with what the matcher must make of it. The labels are model-made."""

import pytest

from custom_components.csi_rooms.evidence.names import AreaNames, DeviceNames, Matcher, Strength


def matcher(areas, language="en"):
    return Matcher([AreaNames(name, name) for name in areas.split(", ")], language)


def answer(match):
    """The areas joined by "|", with a "?" after a weak match."""
    return match and "|".join(sorted(match.area_ids)) + "?" * (match.strength is Strength.WEAK)


ENGLISH = [
    # Spacing, case, accents and possessives
    ("Backyard, Front yard", "back yard flood", "Backyard"),
    ("Back Yard, Front Yard", "backyard_cam", "Back Yard"),
    ("Kid's Room, Hall", "kids_room_lamp", "Kid's Room"),
    ("Zoë’s room, Hall", "zoe_s_room_lamp", "Zoë’s room"),  # noqa: RUF001
    ("Living Room, Hall", "LivingRoomTV", "Living Room"),
    ("Living Room, Hall", "shelly1-livingroomlight-A4CF12", "Living Room"),
    ("Café, Hall", "CAFE SIGN", "Café"),
    ("🛋️ Living room, 🍳 Kitchen", "Kitchen spots", "🍳 Kitchen"),
    ("Kitchen, Hall", "Kitchn spots", "Kitchen"),
    # Shortened names, parts and synonyms
    ("Attic, Attic bathroom", "Attic bath fan", "Attic bathroom"),
    ("Attic, Attic bathroom", "Attic fan", "Attic"),
    ("Attic bathroom, Hall", "Attic fan", None),
    ("Laundry room, Hall", "Laundry leak sensor", "Laundry room"),
    ("Master Bedroom, Master Bathroom", "MBR ceiling", "Master Bedroom"),
    ("Master Bedroom, Master Bathroom", "Master fan", "Master Bathroom|Master Bedroom?"),
    ("Main bedroom, Hall", "Bedroom lamp", "Main bedroom?"),
    ("Family Room, Hall", "Family Rm lamp", "Family Room"),
    ("Bathroom, Master bathroom", "Main bathroom fan", "Bathroom"),
    ("Living room, Hall", "Lounge lamp", "Living room"),
    ("Living room, Lounge", "Lounge lamp", "Lounge"),
    ("Bedroom, Guest room", "Guest bedroom lamp", "Guest room"),
    ("Guest bedroom, Guest bathroom", "Guest room lamp", "Guest bedroom"),
    ("Guest room, Hall", "Guest bathroom fan", None),
    ("Kitchen & Dining, Hall", "Dining pendant", "Kitchen & Dining?"),
    ("Ada's bedroom, Hall", "Ada's lamp", "Ada's bedroom?"),
    ("Ada's bedroom, Hall", "Max's bedroom lamp", None),
    ("Ada's room, Hall", "Ada's iPhone", None),
    # Two areas
    ("Guest bath, Guest bathroom", "Guest bathroom fan", "Guest bath|Guest bathroom?"),
    ("Pantry, Porch", "Pantry and porch lights", "Pantry|Porch?"),
    ("Pantry, Porch, Hall", "Hall, pantry and porch", None),
    ("Living room, Porch", "Lounge and porch lights", "Living room|Porch?"),
    ("Basement, Living room", "Basement lounge lamp", "Basement?"),
    ("Basement, Main bathroom, Guest bathroom", "Basement bathroom fan", "Basement?"),
    # Numbers and floors
    ("1, 101", "Lamp 1", None),
    ("1, 101", "Lamp 101", "101?"),
    ("Bedroom, Bedroom 2", "bedroom2_light", "Bedroom 2"),
    ("Bedroom, Bedroom 2", "Bedroom lamp 2", "Bedroom"),
    ("Bedroom 1, Bedroom 2", "Second bedroom fan", "Bedroom 2"),
    ("Bedroom 1, Bedroom 2", "Bedroom 3 fan", None),
    ("Room 1, Room 2", "Room 2 lamp 1", "Room 2"),
    ("Upstairs hall, Downstairs hall", "Hallway light upstairs", "Upstairs hall"),
    ("Upstairs bathroom, Hall", "Downstairs bathroom fan", None),
    # Named for what it controls
    ("Study, Hall", "Study blind remote", None),
    ("Study, Hall", "Study remote", "Study?"),
    ("Pantry, Porch", "Circuit 4: pantry and porch", None),
    # Appliances and the outdoors
    ("Kitchen, Hall", "Oven", "Kitchen?"),
    ("Kitchen, Basement kitchen", "Oven", None),
    ("Kitchen, Garage", "Garage fridge", "Garage"),
    ("Kitchen, Hall", "Garage fridge", None),
    ("Laundry, Hall", "Hair dryer", None),
    ("Bedroom, Guest room", "Bedside lamp", None),
    ("Outside, Hall", "Driveway camera", "Outside?"),
    ("Outside, Patio", "Outside patio lights", "Patio"),
    # Words that only look like a room
    ("Den, Hall", "Denon receiver", None),
    ("Den, Hall", "Garden hose", None),
    ("Deck, Office", "Stream Deck", None),
    ("Office, Hall", "HP OfficeJet Pro", None),
    ("Home, Kitchen", "Google Home Mini", None),
    ("Home, Kitchen", "Kitchen Home", "Kitchen"),
    ("Front room, Hall", "Front door", None),
    ("Playroom, Hall", "Hue Play 1", None),
    ("Bedroom, Hall", "Hue BR30 1", None),
    ("Bedroom, Hall", "tasmota-4BED12", None),
    ("🏠, Hall", "Lamp", None),
    # Other languages and scripts
    ("Cave, Cuisine", "Cellar pump", "Cave"),
    ("Kitchen, Hall", "Lampe cuisine", "Kitchen"),
    ("Hall, Kitchen", "Tuya 2 gang switch", None),
    ("客厅, 卧室", "客厅吸顶灯", "客厅"),
    ("Кухня, Спальня", "Свет кухня", "Кухня"),
    ("Kuchnia, Salon", "Lampa w kuchni", "Kuchnia"),
    ("Vardagsrum, Kök", "Vardagsrumslampa", "Vardagsrum"),
]
OTHERS = [
    ("de", "Küche, Flur", "Küchenlicht", "Küche"),
    ("de", "Küche, Flur", "kueche_decke", "Küche"),
    ("de", "Kueche, Flur", "Licht Küche", "Kueche"),
    ("de", "Küche, Waschküche", "Licht Waschküche", "Waschküche"),
    ("de", "Wohnzimmer, Flur", "WZ Stehlampe", "Wohnzimmer"),
    ("de", "Bad, Gästebad", "Gäste Bad Spiegel", "Gästebad"),
    ("de", "Badezimmer, Flur", "Badlüfter", "Badezimmer"),
    ("de", "Flur OG, Flur EG", "Flurlicht oben", "Flur OG"),
    ("de", "Garten, Flur", "Gardena Gateway", None),
    ("nl", "Keuken, Bijkeuken", "Keukenlamp", "Keuken"),
    ("nl", "Voortuin, Achtertuin", "Lamp tuin achter", "Achtertuin"),
    ("nl", "Kamer Sem, Slaapkamer", "Slaapkamer Sem plafond", "Kamer Sem"),
    ("fr", "Salle de bain, Salon", "Radiateur SDB", "Salle de bain"),
    ("fr", "Chambre, Chambre d'amis", "Volet chambre amis", "Chambre d'amis"),
    ("fr", "Cuisine, Salon", "Four", "Cuisine?"),
    ("es", "Baño, Salón", "luz_bano", "Baño"),
    ("it", "Camera da letto, Ingresso", "Luce camera da letto", "Camera da letto"),
    ("it", "Camera, Cucina", "Luce camera", "Camera?"),
    ("it", "Camera, Cucina", "Luce camera da letto", "Camera?"),
    ("nl", "Hal, Keuken", "Hallamp", "Hal"),
    ("nl", "Voortuin, Achtertuin", "Tuinverlichting achter", "Achtertuin"),
    ("de", "Kinderzimmer Mila, Flur", "Rollladen Mila", "Kinderzimmer Mila?"),
]


@pytest.mark.parametrize(("language", "areas", "name", "expected"), [("en", *case) for case in ENGLISH] + OTHERS)
def test_a_given_name(language, areas, name, expected):
    assert answer(matcher(areas, language).suggest(DeviceNames(name))) == expected


@pytest.mark.parametrize(
    ("device", "expected", "text"),
    [
        (DeviceNames("Hall lamp", "Kitchen lamp"), "Hall", "Hall lamp"),
        (DeviceNames(None, "Kitchen lamp", ["Hall lamp"]), "Kitchen", "Kitchen lamp"),
        (DeviceNames("Tall lamp", "Kitchen lamp"), "Kitchen?", "Kitchen lamp"),
        (DeviceNames("Attic lamp", "Kitchen lamp"), None, None),
        (DeviceNames(None, "Relay", ["Power", "Hall lamp"]), "Hall?", "Hall lamp"),
        (DeviceNames(None, "Relay", ["Kitchen lamp", "Hall lamp"]), None, None),
        (DeviceNames(None, "Heat pump", ["Outside temperature"]), None, None),
        (DeviceNames(None, "Robot vacuum", ["Clean kitchen"]), None, None),
        (DeviceNames(None, "Acme garden spot 1", model="Garden spot"), None, None),
        (DeviceNames("Garden spot", model="Garden spot"), "Garden", "Garden spot"),
        (DeviceNames("Hall", model="STYRBAR remote control"), "Hall?", "Hall"),
        (DeviceNames(None, "SMV68", model="Dishwasher"), "Kitchen?", "Dishwasher"),
        (DeviceNames(), None, None),
    ],
)
def test_which_name_is_read(device, expected, text):
    match = matcher("Kitchen, Hall, Garden, Outside").suggest(device)
    assert (answer(match), match and match.text) == (expected, text)


def test_aliases_and_floors():
    home = Matcher(
        [
            AreaNames("up", "Bathroom", floor_names=["Upstairs"]),
            AreaNames("down", "Shower room", aliases=["Wet room"], floor_names=["Ground floor"]),
            AreaNames("cellar", "Basement", floor_names=["Basement"]),
            AreaNames("office", "Office", floor_names=["Basement"]),
        ],
        "en-GB",
    )
    names = ["Wet room fan", "Downstairs bathroom fan", "Bathroom fan", "Basement office lamp", "Basement lamp"]
    assert [answer(home.suggest(DeviceNames(name))) for name in names] == ["down", "down", "up", "office", "cellar"]


@pytest.mark.parametrize(
    ("language", "spoken", "expected"),
    [
        ("en", "cafe", ["Café"]),
        ("en", "Zoe's room", ["Zoë’s room"]),  # noqa: RUF001
        ("en", "bed and bath", ["Bed & Bath"]),
        ("en", "bedroom two", ["Bedroom 2"]),
        ("en", "the livingroom", ["Living room"]),
        ("en", "bedroom", []),
        ("en", "lounge", []),
        ("en", "the", []),
        ("de", "Bedroom zwei", ["Bedroom 2"]),
    ],
)
def test_a_spoken_name(language, spoken, expected):
    home = matcher("Café, Zoë’s room, Bed & Bath, Bedroom 2, Living room", language)  # noqa: RUF001
    assert home.find(spoken) == expected
