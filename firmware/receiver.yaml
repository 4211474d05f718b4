# What the ready configurations share. It makes a spare board a receiver and nothing else, and holds no secret.
substitutions:
  # The workflow sets these three.
  version: dev
  site: https://OWNER.github.io/csi-rooms
  port: cdc  # where Improv listens: `cdc` for the chip's own USB, `uart` for a board with a USB-to-serial bridge
  usb_console: USB_SERIAL_JTAG

esphome:
  name: csi-receiver
  friendly_name: CSI receiver
  name_add_mac_suffix: true
  min_version: 2026.12.0
  project:
    name: csi_rooms.receiver
    version: ${version}

esp32:
  variant: ${ chip | replace("-", "") }
  framework:
    type: esp-idf
    sdkconfig_options:
      # An aggregate gives one measurement for all its frames. This board needs measurements, not throughput.
      CONFIG_ESP_WIFI_AMPDU_RX_ENABLED: n

external_components:
  - source: ../components

csi_rooms:

logger:
  level: INFO
  hardware_uart: ${ "UART0" if port == "uart" else usb_console }

# The browser that flashes the board gives it the Wi-Fi password over the same cable.
improv_serial:

wifi:

# Home Assistant sets a key when it adds the node.
api:
  encryption:

# The board takes firmware only from the flashing page, over verified HTTPS, and only when someone presses Install.
http_request:

ota:
  - platform: http_request

update:
  - platform: http_request
    name: Firmware
    source: ${site}/${chip}-${port}/manifest.json
    update_interval: 24h

button:
  - platform: restart
    name: Restart
