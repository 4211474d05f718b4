# A receiver on any ESP32-C5 board with 4 MB of flash or more.
substitutions:
  chip: esp32-c5

packages:
  - !include receiver.yaml

wifi:
  # A receiver hears only the band that it has joined, and most plugs and bulbs have only this one.
  band_mode: 2.4GHZ
