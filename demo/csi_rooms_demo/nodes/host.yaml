# A node that runs on this computer. One build serves for all: each takes its address and port from its environment.
esphome:
  name: receiver
  friendly_name: Receiver
  name_add_mac_suffix: true
  includes: [identity.h]
  # ESPHome fixes a host's address when it compiles, so the linker puts identity.h's function in the place of its own.
  build_flags: ["-Wl,--wrap=_ZN7esphome19get_mac_address_rawEPh"]
  on_boot:
    priority: 1000
    then:
      - lambda: id(server).set_port(atoi(getenv("CSI_ROOMS_PORT")));

host:

logger:

mdns:
  disabled: true

api:
  id: server
  reboot_timeout: 0s

external_components:
  - source: ${components}  # build.py says where

csi_rooms:
