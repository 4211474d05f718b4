"""`csi-rooms count`: from recordings and phones' accelerometers to a number of people."""

import argparse
import json
import sys
from pathlib import Path

from csi_people import MAX_PHONES, METHODS, RATE, models
from csi_people.fusion import Count, Phone, count_people
from csi_rooms_measure.errors import InputError

MAX_TOTAL_MINUTES = 80
"""Of all the audio together, which is held in memory: about 300 MB."""
ROLES = {
    "speaker": "carried by a speaker",
    "silent": "carried by someone silent",
    "unknown": "carried, perhaps by a speaker",
    "elsewhere": "in another conversation",
    "still": "not carried",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add = parser.add_argument
    add("audio", nargs="*", type=Path, metavar="AUDIO", help="recordings of one room, made at the same time")
    add(
        "--motion",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="FILE",
        help="one accelerometer export for each phone: phyphox, Sensor Logger, or a table of x,y,z",
    )
    add(
        "--phone",
        nargs=2,
        action="append",
        default=[],
        type=Path,
        metavar=("AUDIO", "MOTION"),
        help="one phone's recording and its accelerometer, which tells whether its owner speaks",
    )
    add("--method", choices=METHODS, default="auto", help="auto (the default), or the paper's")
    add(
        "--models",
        type=Path,
        default=models.default_folder(),
        metavar="DIR",
        help="where auto's models are; missing ones are fetched (default: %(default)s)",
    )
    add("--rate", type=float, default=50, metavar="HZ", help="of a motion table with no time column (default: 50)")
    add("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    """Count, and print the result."""
    count = count_people(_phones(args), args.method, args.models, _say)
    for note in count.notes:
        _say(str(note))
    if args.json:
        print(json.dumps({"method": args.method, **count.as_json()}, indent=1))
    else:
        _show(count)


def _phones(args: argparse.Namespace) -> list[Phone]:
    files = [*((audio, None) for audio in args.audio), *args.phone, *((None, motion) for motion in args.motion)]
    if not files:
        raise InputError("give a recording, --motion FILE or --phone AUDIO MOTION")
    if sum(audio is not None for audio, _ in files) > MAX_PHONES:
        raise InputError(f"one count takes at most {MAX_PHONES} recordings")
    if not 1 <= args.rate <= 10000:
        raise InputError("--rate must be from 1 to 10000 readings a second")
    phones, samples = [], 0
    for audio_path, motion_path in files:
        audio = motion = None
        if audio_path:
            from .audio import read_audio  # FFmpeg's libraries are slow to load

            audio = read_audio(audio_path)
            if (samples := samples + len(audio)) > MAX_TOTAL_MINUTES * 60 * RATE:
                raise InputError(
                    f"the recordings add up to more than {MAX_TOTAL_MINUTES} minutes: two from each are enough"
                )
        if motion_path:
            from .phone_exports import read_motion

            motion = read_motion(motion_path, args.rate)
        phones.append(Phone(str(audio_path or motion_path), audio, motion))
    return phones


def _say(text: str) -> None:
    print(f"csi-rooms: {text}", file=sys.stderr)


def _show(count: Count) -> None:
    low, high = count.range
    print(f"People          {count.people}" + (f" (between {low} and {high})" if low < high else ""))
    print(f"Speakers        {count.speakers}")
    print(f"Carried phones  {count.carried_phones}")
    print("Anyone who keeps silent and carries no phone is not counted.")
    if len(count.phones) > 1 or count.phones[0].movement is not None:
        width = max(len(phone.name) for phone in count.phones)
        print(f"\n{'Phone':{width}}  Movement  Finding")
        for phone in count.phones:
            judged = phone.movement is not None
            found = [ROLES[phone.role]] if judged or phone.role == "elsewhere" else []
            found += ["supplied the audio"] if phone.leader else []
            movement = f"{phone.movement:.0%}" if judged else ""
            print(f"{phone.name:{width}}  {movement:>8}  {'; '.join(found)}".rstrip())
