"""Sensor Logger's webhook, and the phones' exports."""

import sys
from contextlib import suppress
from functools import cache

import numpy as np

from csi_rooms_cli.phone_exports import parse_motion
from tests.fuzz.target import Target


@cache
def webhook_parser():
    from custom_components.csi_rooms.people.sensor_logger import parse_push  # brings in Home Assistant

    return sys.modules["atheris"].instrument_func(parse_push) if "atheris" in sys.modules else parse_push


def run_pushes(bodies):
    parse_push = webhook_parser()
    for body in bodies:
        with suppress(ValueError):
            phone, readings = parse_push(body)
            assert isinstance(phone, str)
            assert len(readings) <= len(body)
            assert np.isfinite(np.frombuffer(readings, "<f4").reshape(-1, 4)).all()


def run_exports(files):
    for data in files:
        with suppress(ValueError):
            motion = parse_motion(data, 50)
            assert motion.acceleration.shape == (len(motion.times), 3)


def pushes():
    webhook_parser()  # now, so that the import is not taken for a hang
    odd = b'{"deviceId":"","payload":[null,{"name":"accelerometer","time":1e308,"values":{"x":true,"y":-1e2,"z":0}}]}'
    entry = b'{"name":"accelerometer","time":1700000000000000000,"values":{"x":0.1,"y":-2,"z":9.8}}'
    return [b'{"messageId":0,"sessionId":"s","deviceId":"phone","payload":[%b,%b]}' % (entry, entry), odd]


def exports():
    return [
        b'"Time (s)";"X (m/s^2)";"Y (m/s^2)";"Z (m/s^2)"\n0,1E0;1,5;-2;9\nNaN;NaN;NaN;NaN\n',
        b"time,z,y,x\r\n1700000000000000000,1,2,3\r\n",
        b'[{"sensor":"Accelerometer","seconds_elapsed":"0.2","x":"1","y":"2","z":"3"}]',
    ]


TARGETS = {"webhook": Target(pushes, run_pushes), "phone_exports": Target(exports, run_exports)}
