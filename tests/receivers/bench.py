"""Drives the nodes' arithmetic in simulated time, with bytes as the firmware sends them."""

import numpy as np

from csi_rooms_demo.nodes.encode import frame_packets, status_packet
from custom_components.csi_rooms.history.segments import join
from custom_components.csi_rooms.receivers.esphome.measuring import Job, Measuring
from custom_components.csi_rooms.receivers.esphome.session import Chunk, Session

EPOCH = 1_800_000_000
NODE, LAMP, PLUG = "02:00:00:00:ff:01", "02:00:00:00:00:01", "02:00:00:00:00:02"
USED_BINS = np.r_[1:27, 38:64]


def still(count, profile=0, seed=0):
    """The samples of a channel that nothing disturbs. Each `profile` is another channel altogether."""
    samples = np.zeros((count, 64, 2), np.int8)
    shape = 30 + 15 * np.sin(np.arange(len(USED_BINS)) / 7 + 2 * profile)
    samples[:, USED_BINS, 0] = np.rint(shape + np.random.default_rng(seed).normal(0, 0.7, (count, len(USED_BINS))))
    return samples.reshape(count, -1)


class Bench:
    """Steady time starts at 0, which is EPOCH."""

    def __init__(self, watched=(LAMP, PLUG), papers=None):
        self.measuring = Measuring(papers)
        self.watched = list(watched)
        self.sessions, self.pages, self.reports = {}, [], {}
        self.now, self.epoch_offset, self.walk = 0, EPOCH, False
        self._open = []

    def connect(self, node=NODE, **status):
        self.sessions[node] = session = Session(node, self.now)
        self._open.append(session)
        self.send(status_packet(**{"counter": self.counter()} | status), node)
        self.run()

    def disconnect(self, node=NODE):
        self.sessions.pop(node).ended = True
        self.run()

    def counter(self, booted=0):
        return round((self.now - booted) * 1e6) % 2**32

    def send(self, data, node=NODE):
        self.sessions[node].inbox.append(Chunk(data, self.now))

    def run(self, **job):
        job = {"review": True, "take": True, "walk": self.walk} | job
        outcome = self.measuring.run(
            Job(sessions=self._open, watched=self.watched, now=self.now, epoch=self.now + self.epoch_offset, **job)
        )
        self._open = [session for session in self._open if session not in outcome.closed]
        self.reports |= {session.mac: report for session, report in outcome.reports.items()}
        self.pages += outcome.pages
        return outcome

    def hear(self, seconds, levels=None, *, profile=0, booted=0, flags=None, damage=bytes, **status):
        """Each node hears a frame a second of each device, at `levels[node][device]`, if it has been asked to."""
        options = {"channel": status.get("channel", 6)} | ({"flags": flags} if flags else {})
        for _ in range(seconds):
            self.now += 1
            for node, heard in (levels or {NODE: {LAMP: -50}}).items():
                data = b""
                for device, level in heard.items():
                    if flags or device in self.reports[node].to_ask:
                        samples, counter = still(1, profile, self.now), self.counter(booted) - 500_000
                        data += frame_packets(device, [counter], [level], samples, **options)[0]
                self.send(damage(data) + status_packet(counter=self.counter(booted), **status), node)
            self.run()

    def windows(self):
        """Ends every session, and returns all the windows."""
        for node in list(self.sessions):
            self.disconnect(node)
        return join([page.windows for page in self.pages])


def rows_of(windows, **fields):
    """The rows of the links that have these fields. `kind` is esp32 unless it is given."""
    fields = {"kind": "esp32"} | fields
    wanted = [all(getattr(link, name) == value for name, value in fields.items()) for link in windows.links]
    return windows.rows[np.array(wanted)[windows.rows["link"]]]
