"""The ESPHome component that makes a node a receiver for CSI Rooms. docs/nodes.md describes it."""

import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.components import esp32, ota, serial_proxy, wifi
from esphome.const import CONF_ID, CONF_NAME, CONF_UART_ID, PLATFORM_ESP32, PLATFORM_HOST
from esphome.core import CORE
from esphome.types import ConfigType

DEPENDENCIES = ["api"]
AUTO_LOAD = ["serial_proxy", "uart"]
CONFLICTS_WITH = ["espectre"]
"""The Wi-Fi driver has one CSI callback."""

CONF_PROXY_ID = "proxy_id"
PORT_NAME = "csi_rooms"
"""Home Assistant tells a receiver by a serial proxy of this name."""
VARIANTS = [
    esp32.VARIANT_ESP32,
    esp32.VARIANT_ESP32S2,
    esp32.VARIANT_ESP32S3,
    esp32.VARIANT_ESP32C3,
    esp32.VARIANT_ESP32C5,
    esp32.VARIANT_ESP32C6,
]

# This lets AUTO_LOAD bring in the proxy's sources with no `serial_proxy:` entry; `to_code` makes the one instance.
serial_proxy.MULTI_CONF_NO_DEFAULT = True

# In C++ this is a UART too. Saying so here would make every `uart_id` that the node's YAML leaves out ambiguous.
CsiRooms = cg.esphome_ns.namespace("csi_rooms").class_("CsiRooms", cg.Component)

_SUPPORTED_CHIP = cv.All(
    esp32.only_on_variant(supported=VARIANTS, msg_prefix="CSI Rooms"),
    cv.requires_component("wifi"),
    # The radio file follows the headers of ESP-IDF 6, on which Arduino 4 is built.
    cv.require_framework_version(esp_idf=cv.Version(6, 0, 0), esp32_arduino=cv.Version(4, 0, 0)),
)


def _validate_radio(config: ConfigType) -> ConfigType:
    return config if CORE.is_host else _SUPPORTED_CHIP(config)


CONFIG_SCHEMA = cv.All(
    cv.require_esphome_version(2026, 12, 0),
    cv.only_on([PLATFORM_ESP32, PLATFORM_HOST]),
    cv.Schema(
        {
            cv.GenerateID(): cv.declare_id(CsiRooms),
            cv.GenerateID(CONF_PROXY_ID): cv.declare_id(serial_proxy.SerialProxy),
        }
    ).extend(cv.COMPONENT_SCHEMA),
    _validate_radio,
)


async def to_code(config: ConfigType) -> None:
    """Generate the component, and the serial proxy through which Home Assistant reaches it."""
    component = cg.new_Pvariable(config[CONF_ID])
    await cg.register_component(component, config)
    port_type = cv.enum(serial_proxy.SERIAL_PROXY_PORT_TYPES)("TTL")
    await serial_proxy.to_code(
        {
            CONF_ID: config[CONF_PROXY_ID],
            CONF_NAME: PORT_NAME,
            CONF_UART_ID: config[CONF_ID],
            serial_proxy.CONF_PORT_TYPE: port_type,
        }
    )
    cg.add(component.set_proxy(await cg.get_variable(config[CONF_PROXY_ID])))
    ota.request_ota_state_listeners()
    if CORE.is_esp32:
        esp32.add_idf_sdkconfig_option("CONFIG_ESP_WIFI_CSI_ENABLED", True)
        wifi.enable_runtime_power_save_control()
