# A receiver on any ESP32-S3 board with 4 MB of flash or more.
substitutions:
  chip: esp32-s3

packages:
  - !include receiver.yaml
