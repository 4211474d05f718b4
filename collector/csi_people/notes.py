"""What a count has to say about itself. Home Assistant translates a note by its key; the command line is in English."""

from dataclasses import dataclass, field

SENTENCES = {
    "no_speech": "No speech was heard.",
    "too_short": "The audio is too short to judge. Two minutes give the best count.",
    "little_speech": "Only {seconds} s of speech was heard, so some may not have spoken yet. Two minutes are best.",
    "noisy": "Other sounds covered much of the talk, so the count is less sure.",
    "too_many_voices": "At most {limit} voices can be told apart, and there may be more.",
    "nothing_recorded": "Nothing was recorded.",
    "elsewhere": "{phone} heard another conversation, and is left out.",
    "little_motion": "{phone} has under two seconds of motion, too little to judge.",
}


@dataclass(frozen=True)
class Note:
    """One of SENTENCES, and what fills its gaps."""

    key: str
    placeholders: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return SENTENCES[self.key].format_map(self.placeholders)
