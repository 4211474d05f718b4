# A receiver on any ESP32-C6 board with 4 MB of flash or more.
substitutions:
  chip: esp32-c6

packages:
  - !include receiver.yaml
