"""Adds the people who speak to those who silently carry a phone, with nobody counted twice."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from . import models, phones
from .motion import MIN_CARRIED, MIN_CARRIED_BY_MAGNITUDE, Motion, movement_score
from .notes import Note
from .spectra import Floats
from .voices import TOO_SHORT, Listener, Voices

SILENT_OWNER_DB, OWNER_DB, SURE_OWNER_DB = 0.7, 1.5, 3.0
"""How far a voice stands out at a phone whose owner surely keeps silent, probably speaks, and surely speaks.

The middle one decides the count, and the outer two its range. They were chosen in simulated rooms.
"""


@dataclass(frozen=True)
class Phone:
    """A microphone, an accelerometer, or both. A camera is a phone that nobody carries."""

    name: str
    audio: Floats | None = None
    motion: Motion | None = None


@dataclass(frozen=True)
class Finding:
    """What became of one phone."""

    name: str
    movement: float | None
    carried: bool
    role: str
    """speaker, silent or unknown, for a carried phone's owner; elsewhere, in another conversation; else still."""
    leader: bool


@dataclass(frozen=True)
class Count:
    """The people in a room."""

    speakers: int
    carried_phones: int
    people: int
    range: tuple[int, int]
    """Of those who speak or carry a phone. Nothing here can bound the rest."""
    judged: bool
    """False if everything given was too short to tell anything from."""
    notes: list[Note]
    phones: list[Finding]

    def as_json(self) -> dict[str, object]:
        """Return the count with its notes as English sentences, and again as `note_keys` for translation."""
        answer = asdict(self)
        return answer | {"notes": list(map(str, self.notes)), "note_keys": answer["notes"]}


def count_people(given: Sequence[Phone], method: str, folder: Path, say: Callable[[str], object]) -> Count:
    """Count with one of METHODS. `auto` fetches its models into `folder` if need be, and tells `say` so."""
    audios = {index: phone.audio for index, phone in enumerate(given) if phone.audio is not None}
    talk = _Talk(Voices(0, 0, 0, []), None, {}, set())
    if audios:
        talk = _conversation(audios, _listener(method, folder, say))
    paper = method == "sensepresence"
    scores = [movement_score(phone.motion, magnitude=paper) if phone.motion else None for phone in given]
    moving = [score is not None and score >= (MIN_CARRIED_BY_MAGNITUDE if paper else MIN_CARRIED) for score in scores]
    carried = [index for index in range(len(given)) if moving[index] and index not in talk.elsewhere]
    evidence = _own_voices({index: talk.prominence[index] for index in carried if index in talk.prominence})

    speakers = talk.voices.count
    roles = dict.fromkeys(carried, "unknown" if speakers else "silent")
    roles |= {index: "speaker" if decibels >= OWNER_DB else "silent" for index, decibels in evidence.items()}
    roles |= dict.fromkeys(talk.elsewhere, "elsewhere")
    # Someone whose voice cannot be placed may be any speaker who has no phone yet, hence the maximum.
    people = max(speakers + list(roles.values()).count("silent"), len(carried))
    # One phone alone cannot tell a silent owner from one who speaks softly.
    surely_silent = sum(decibels < SILENT_OWNER_DB for decibels in evidence.values()) if len(talk.prominence) > 1 else 0
    low = max(talk.voices.low + surely_silent, len(carried))
    high = talk.voices.high + len(carried) - sum(decibels >= SURE_OWNER_DB for decibels in evidence.values())

    notes = [talk.voices.note] if talk.voices.note else []
    if all(phone.audio is None and phone.motion is None for phone in given):
        notes.append(Note("nothing_recorded"))
    for index, phone in enumerate(given):
        if index in talk.elsewhere:
            notes.append(Note("elsewhere", {"phone": phone.name}))
        elif phone.motion and scores[index] is None:
            notes.append(Note("little_motion", {"phone": phone.name}))
    findings = [
        Finding(phone.name, scores[index], moving[index], roles.get(index, "still"), index == talk.leader)
        for index, phone in enumerate(given)
    ]
    judged = (bool(audios) and talk.voices is not TOO_SHORT) or any(score is not None for score in scores)
    return Count(speakers, len(carried), people, (low, max(high, people)), judged, notes, findings)


def _listener(method: str, folder: Path, say: Callable[[str], object]) -> Listener:
    if method == "sensepresence":
        from .sensepresence import listen

        return listen
    models.fetch(folder, say)
    from .auto import Auto  # Needs the optional extra, which `fetch` has checked.

    return Auto(folder).listen


@dataclass(frozen=True)
class _Talk:
    voices: Voices
    leader: int | None
    prominence: dict[int, Floats]
    """For each phone in the conversation, how far each voice stands out there."""
    elsewhere: set[int]


def _conversation(audios: dict[int, Floats], listen: Listener) -> _Talk:
    """Count the conversation that most phones share. A phone that hears no speech at all may just be in a bag."""
    indices = list(audios)
    fingerprints = [phones.Fingerprint.of(audio) for audio in audios.values()]
    talks: list[_Talk] = []
    quiet = TOO_SHORT
    for starts in phones.conversations(fingerprints):
        members = [indices[member] for member in starts]
        table, firsts = phones.levels(fingerprints, starts)
        best = phones.leader(table)
        voices = listen(audios[members[best]])
        if not voices.count:
            quiet = quiet if voices is TOO_SHORT else voices
            continue
        frames = [np.concatenate([np.arange(*span) for span in own // phones.HOP]) for own in voices.spans]
        prominence = phones.prominence(table, [(own + firsts[best]).clip(max=table.shape[1] - 1) for own in frames])
        talks.append(_Talk(voices, members[best], dict(zip(members, prominence, strict=True)), set()))
    if not talks:
        return _Talk(quiet, None, {}, set())
    main = max(talks, key=lambda talk: (len(talk.prominence), talk.voices.count))
    main.elsewhere.update(index for talk in talks if talk is not main for index in talk.prominence)
    return main


def _own_voices(prominence: dict[int, Floats]) -> dict[int, float]:
    """Pair phones with voices, clearest first, and give each phone's decibels. Leave out those with no evidence."""
    evidence = {index: -np.inf for index, row in prominence.items() if not np.isnan(row).all()}
    pairs = [(row[voice], index, voice) for index, row in prominence.items() for voice in np.flatnonzero(row > -np.inf)]
    taken = set()
    for decibels, index, voice in sorted(pairs, reverse=True):
        if evidence[index] == -np.inf and voice not in taken:
            evidence[index] = float(decibels)
            taken.add(voice)
    return evidence
