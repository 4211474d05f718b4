import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csi_people import RATE, auto, clustering, estimate, phones, pieces, sensepresence, weights
from csi_people.fusion import Phone, count_people
from csi_people.likeness import Likeness
from csi_people.motion import Motion
from csi_people.pitch import pitch
from csi_rooms_cli.audio import read_audio
from csi_rooms_cli.phone_exports import read_motion
from research.speakers.channels import gain_control, recode
from research.speakers.conversations import Manner, conversation, party, rumble, with_noises
from tests.people.sounds import model_folder, still, talk, voice, walking

CARRIED, STILL = (Motion(rows[:, 0], rows[:, 1:]) for rows in (walking(10), still(10)))


def count(*given, method="auto"):
    return count_people([Phone(f"phone {i}", *parts) for i, parts in enumerate(given)], method, model_folder(), print)


@pytest.fixture(scope="module")
def noises(shared):
    return [read_audio(path) for path in sorted((shared / "people" / "noise").iterdir())]


@pytest.fixture(scope="module")
def adults(shared):
    return [read_audio(path) for path in sorted((shared / "people" / "speech").glob("adult_*"))[::8]]


@pytest.mark.parametrize("names", [("slt",), ("slt", "rms", "awb")])
def test_counts_synthetic_voices_at_any_level(names):
    for gain in (0.02, 5):
        found = count([talk(*names, seconds=30) * gain])
        assert found.range[0] <= found.speakers == len(names) <= found.range[1]


@pytest.mark.parametrize("method", ["auto", "sensepresence"])
def test_silence_noise_and_a_moment_give_zero_with_a_reason(method):
    for audio in (np.zeros(5 * RATE, np.float32), 0.1 * rumble(5 * RATE, np.random.default_rng(0))):
        found = count([audio], method=method)
        assert (found.people, found.range, found.judged) == (0, (0, 0), True)
        assert found.as_json()["notes"] == ["No speech was heard."]
    for length in (0, 1, RATE):
        found = count([voice("slt")[:length]], method=method)
        assert (found.people, found.judged) == (0, False)
        assert found.notes[0].key == "too_short"


def test_household_noise_is_nobody_and_adds_nobody(noises, adults):
    assert count([np.resize(np.concatenate(noises), 120 * RATE)]).range == (0, 0)
    rng = np.random.default_rng(0)
    assert count([with_noises(conversation(adults[:3], rng, seconds=150)[0], noises, rng)]).speakers == 3


def test_six_talk_and_four_keep_silent(shared, adults):
    audios = party(adults, 4, np.random.default_rng(100))
    motions = [read_motion(path, 50) for path in sorted((shared / "people" / "phones").glob("motionsense_sit*"))]
    found = count(*zip(audios, motions, strict=False))
    assert found.carried_phones == 10
    assert 9 <= found.people <= 11
    assert found.range[0] <= 10 <= found.range[1]
    assert [phone.role for phone in found.phones] == ["speaker"] * 6 + ["silent"] * 4


def test_speakers_with_phones_count_once_and_another_room_not_at_all():
    first, second, listener, table = party([voice("slt"), voice("rms")], 2, np.random.default_rng(2), seconds=30)
    found = count([first, CARRIED], [second, STILL], [listener, CARRIED], [table, STILL], [talk("awb"), CARRIED])
    assert [phone.role for phone in found.phones] == ["speaker", "still", "silent", "still", "elsewhere"]
    assert (found.speakers, found.carried_phones, found.people) == (2, 2, 3)


def test_a_phone_that_hears_nothing_may_be_a_speakers():
    found = count([talk("slt")], [None, CARRIED], [np.zeros(4 * RATE, np.float32), CARRIED])
    assert (found.speakers, found.people, found.range[0]) == (1, 2, 2)
    assert found.range[1] >= 3


def test_fingerprints_find_the_lag_and_the_clearest_phone_leads():
    audio, rng = talk("slt", "rms"), np.random.default_rng(7)
    noisy, late = audio + 0.015 * rumble(len(audio), rng), audio[400 * phones.HOP :]
    fingerprints = [phones.Fingerprint.of(one) for one in (noisy, talk("slt", "rms", seed=1)[::-1], late, 0.1 * audio)]
    together, apart = phones.conversations(fingerprints)
    assert list(apart) == [1]
    assert {index: start - together[0] for index, start in together.items()} == {0: 0, 2: 400, 3: 0}
    assert list(together)[phones.leader(phones.levels(fingerprints, together)[0])] == 3


@pytest.mark.parametrize("hertz", [85, 120, 210, 400])
def test_pitch_of_a_buzz(hertz):
    buzz = (np.arange(RATE) * hertz / RATE % 1 - 0.5).astype(np.float32)
    assert np.median(pitch(buzz, 256)) == pytest.approx(hertz, rel=0.02)


def test_the_baselines_band_pass():
    tones = (np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE) for hertz in (100, 1000, 6000))
    gains = [sensepresence.band_pass(tone)[500:-500].std() / tone.std() for tone in tones]
    assert gains == pytest.approx([0, 1, 0], abs=0.01)


def test_the_baseline_counts_more_for_more_speakers(adults):
    def mean(groups):
        talks = (conversation(group, np.random.default_rng(0), seconds=60)[0] for group in groups)
        return np.mean([count([audio], method="sensepresence").speakers for audio in talks])

    assert 0 < mean([[one] for one in adults]) < mean([adults, adults[::-1], adults[1:]])


def test_one_actor_in_many_moods_is_one_person(shared):
    assert count([read_audio(shared / "people" / "one_microphone" / "emodb_09.ogg")]).speakers == 1


def test_lively_talk_keeps_its_count_through_a_telephone_and_gain_control():
    manner = Manner(turn_seconds=2, interrupting=0.2, interjecting=0.2, temper=0.4)
    audio, _ = conversation([voice("slt"), voice("rms")], np.random.default_rng(0), seconds=40, manner=manner)
    for version in (audio, recode(gain_control(audio, 0.5), "telephone")):
        assert count([version]).speakers == 2


def test_a_long_talk_is_thinned_to_a_fixed_size(monkeypatch):
    monkeypatch.setattr(pieces, "MAX_PIECES", 24)
    found = pieces.Cutter(model_folder()).pieces(talk("slt", "rms", seconds=45))
    assert len(found.spans) <= 24
    assert found.spans[-1, 1] > 3500
    assert auto.count_voices(found, weights.fitted()).count == 2


def made_up_pieces(sizes, spread):
    """Stretches of those many pieces, which differ at random by that much."""
    rng, total = np.random.default_rng(len(sizes)), sum(sizes)
    return pieces.Pieces(
        spans=200 * np.arange(total)[:, None] + [0, 150],
        stretches=np.repeat(np.arange(len(sizes)), sizes),
        embeddings=np.abs(rng.normal(1, spread, (total, 256))),
        timbres=rng.normal(0, spread, (total, 32)),
        octaves=rng.normal(7, spread, total),
        decibels=rng.normal(-30, spread, total),
        disturbance_db=rng.normal(0, spread, total),
        labels=rng.integers(7, size=2 * total).repeat(100),
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=30), st.sampled_from([0, 0.01, 1, 10]))
def test_any_pieces_give_an_ordered_range_and_no_voice_without_speech(sizes, spread):
    found = auto.count_voices(made_up_pieces(sizes, spread), weights.fitted())
    assert 1 <= found.low <= found.count <= found.high <= clustering.MAX_SPEAKERS
    assert 1 <= len(found.spans) <= found.count
    assert all(len(own) for own in found.spans)


def test_the_weights_were_fitted_on_the_features_that_are_computed():
    found, fitted, header = made_up_pieces([2, 3, 1], 1), weights.fitted(), json.loads(weights.PATH.read_text())
    likeness = Likeness(found, fitted.mood_axes)
    partitions = clustering.partitions(likeness, clustering.first_groups(likeness), fitted.same_voice)
    assert header["pair_features"] == list(partitions[-1].features)
    assert header["voice_features"] == list(estimate.voice_features(likeness, partitions, 6))
    assert header["unheard_features"] == list(estimate.unheard_features(found))
