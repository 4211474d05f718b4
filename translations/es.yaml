configuration:
  serial_ports:
    name: Placas ESP32 por USB
    description: >-
      Los puertos USB de las placas que emiten líneas CSI. No elijas un adaptador Zigbee o Z-Wave. Los nodos ESPHome
      no se indican aquí.
  baud_rate:
    name: Velocidad en baudios
    description: La misma que en el firmware de las placas. 115200 solo transmite unas 24 tramas por segundo.
  adapters:
    name: Adaptadores Wi-Fi
    description: >-
      Adaptadores libres que se pondrán en modo monitor, como wlan1. El colector encuentra el canal de tus
      dispositivos. Para fijar el canal, escribe wlan1@6 o wlan1@36/80.
  streams:
    name: Flujos de red
    description: Servidores que envían líneas de ESP32 o un flujo pcap por TCP, como 192.168.1.20:2000.
  nexmon:
    name: Dirección de Nexmon
    description: Donde llegan los paquetes UDP de Nexmon CSI, normalmente 255.255.255.255:5500.
  ping_rate:
    name: Máximo de pings por segundo
    description: >-
      Para todos los dispositivos en conjunto. Los pings hacen que los dispositivos silenciosos envíen tramas. 0 los
      desactiva.
  spool_mb:
    name: Tamaño del búfer en MB
    description: >-
      Guarda las mediciones mientras Home Assistant está parado. 48 MB bastan para varios días con 50 dispositivos.
  models:
    name: Carpeta de modelos
    description: Para contar personas sin acceso a Internet, una carpeta dentro de /share que contenga los modelos.
