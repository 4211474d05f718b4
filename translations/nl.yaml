configuration:
  serial_ports:
    name: ESP32-borden op USB
    description: >-
      De USB-poorten van borden die CSI uitvoeren. Kies geen Zigbee- of Z-Wave-stick. ESPHome-nodes hoef je hier niet
      op te geven.
  baud_rate:
    name: Baudrate
    description: Dezelfde als in de firmware van de borden. 115200 is maar genoeg voor ongeveer 24 frames per seconde.
  adapters:
    name: Wifi-adapters
    description: >-
      Ongebruikte adapters die in monitormodus worden gezet, zoals wlan1. De collector zoekt zelf het kanaal van je
      apparaten. Schrijf wlan1@6 of wlan1@36/80 om het kanaal vast te leggen.
  streams:
    name: Netwerkstreams
    description: Servers die ESP32-regels of een pcap-stream via TCP sturen, zoals 192.168.1.20:2000.
  nexmon:
    name: Nexmon-adres
    description: Waar de UDP-pakketten van Nexmon CSI binnenkomen, meestal 255.255.255.255:5500.
  ping_rate:
    name: Maximaal aantal pings per seconde
    description: Voor alle apparaten samen. Pings zorgen dat stille apparaten frames versturen. Met 0 zet je ze uit.
  spool_mb:
    name: Buffergrootte in MB
    description: >-
      Bewaart metingen zolang Home Assistant niet draait. 48 MB is bij 50 apparaten genoeg voor meerdere dagen.
  models:
    name: Map met modellen
    description: Om zonder internettoegang personen te tellen, een map onder /share met de modellen.
