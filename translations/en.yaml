configuration:
  serial_ports:
    name: ESP32 boards on USB
    description: >-
      The USB ports of boards that print CSI. Do not pick a Zigbee or Z-Wave stick. ESPHome nodes need no entry here.
  baud_rate:
    name: Baud rate
    description: The same as in the boards' firmware. 115200 carries only about 24 frames a second.
  adapters:
    name: Wi-Fi adapters
    description: >-
      Spare adapters to put in monitor mode, such as wlan1. The collector finds your devices' channel. To fix the
      channel yourself, write wlan1@6 or wlan1@36/80.
  streams:
    name: Network streams
    description: Servers that send ESP32 lines or a pcap stream over TCP, such as 192.168.1.20:2000.
  nexmon:
    name: Nexmon address
    description: Where the UDP packets of Nexmon CSI arrive, usually 255.255.255.255:5500.
  ping_rate:
    name: Maximum pings a second
    description: For all devices together. Pings make quiet devices send frames. 0 turns them off.
  spool_mb:
    name: Spool size in MB
    description: Holds measurements while Home Assistant is down. 48 MB holds several days of 50 devices.
  models:
    name: Folder of models
    description: For counting people without internet access, a folder under /share that holds the models.
