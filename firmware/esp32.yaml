# A receiver on any ESP32 board with 4 MB of flash or more.
substitutions:
  chip: esp32
  port: uart  # this chip has no USB of its own

packages:
  - !include receiver.yaml
