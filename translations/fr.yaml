configuration:
  serial_ports:
    name: Cartes ESP32 sur USB
    description: >-
      Les ports USB des cartes qui émettent des lignes CSI. Ne choisissez pas une clé Zigbee ou Z-Wave. Les nœuds
      ESPHome n'ont pas à figurer ici.
  baud_rate:
    name: Débit en bauds
    description: Le même que dans le micrologiciel des cartes. 115200 ne transmet qu'environ 24 trames par seconde.
  adapters:
    name: Adaptateurs Wi-Fi
    description: >-
      Adaptateurs inutilisés à passer en mode moniteur, par exemple wlan1. Le collecteur trouve le canal de vos
      appareils. Pour fixer le canal vous-même, écrivez wlan1@6 ou wlan1@36/80.
  streams:
    name: Flux réseau
    description: Serveurs qui envoient des lignes ESP32 ou un flux pcap par TCP, par exemple 192.168.1.20:2000.
  nexmon:
    name: Adresse Nexmon
    description: L'adresse où arrivent les paquets UDP de Nexmon CSI, en général 255.255.255.255:5500.
  ping_rate:
    name: Nombre maximal de pings par seconde
    description: >-
      Pour l'ensemble des appareils. Les pings font émettre des trames aux appareils silencieux. 0 les désactive.
  spool_mb:
    name: Taille du tampon en Mo
    description: >-
      Conserve les mesures pendant que Home Assistant est arrêté. 48 Mo suffisent à 50 appareils pendant plusieurs
      jours.
  models:
    name: Dossier des modèles
    description: Pour compter les personnes sans accès à Internet, un dossier sous /share qui contient les modèles.
