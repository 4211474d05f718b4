# A receiver on any ESP32-C3 board with 4 MB of flash or more.
substitutions:
  chip: esp32-c3

packages:
  - !include receiver.yaml
