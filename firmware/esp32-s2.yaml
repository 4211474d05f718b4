# A receiver on any ESP32-S2 board with 4 MB of flash or more.
substitutions:
  chip: esp32-s2
  usb_console: USB_CDC

packages:
  - !include receiver.yaml
