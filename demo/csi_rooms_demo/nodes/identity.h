// Gives a host node the address in CSI_ROOMS_ADDRESS, twelve hexadecimal digits. See host.yaml.
#pragma once

#include <cstdlib>

#include "esphome/core/helpers.h"

extern "C" void __wrap__ZN7esphome19get_mac_address_rawEPh(uint8_t *mac) {
  esphome::parse_hex(std::getenv("CSI_ROOMS_ADDRESS"), mac, 6);
}
