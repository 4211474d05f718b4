name: CSI Rooms collector
version: "0.2.0"
slug: csi_rooms
description: Measures how people disturb your devices' Wi-Fi, so that CSI Rooms can find each device's room
arch: [aarch64, amd64]
startup: services
timeout: 30
discovery: [csi_rooms]
watchdog: http://[HOST]:[PORT:8737]/health
backup_exclude: [spool, models]

# Wi-Fi adapters and the home's subnets are in the host's network.
host_network: true
# NET_ADMIN sets monitor mode and the channel. NET_RAW listens and pings.
privileged: [NET_ADMIN, NET_RAW]
# NetworkManager must be asked to let go of an adapter.
host_dbus: true
# An ESP32 that is plugged in again can come back as another port.
uart: true
# For the `models` option.
map:
  - type: share
    read_only: true

options:
  serial_ports: []
  baud_rate: 921600
  adapters: []
  streams: []
  ping_rate: 150
  spool_mb: 48
schema:
  serial_ports:
    - device(subsystem=tty)
  baud_rate: int(9600,5000000)
  adapters:
    - str
  streams:
    - str
  nexmon: str?
  ping_rate: int(0,1000)
  spool_mb: int(1,10000)
  models: str?
