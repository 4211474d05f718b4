# Invented homes for names.py, model-written and model-labelled. Under each area are the devices that are in it.
# A device is its name, or "given name | default name | model". Some names mislead, as they do in real homes.
American suburb:
  language: en
  floors: {Upstairs: [Primary Bedroom, Primary Bath, Noor's Room, Guest Room, Upstairs Hall, Loft], Basement: [Rec Room, Utility]}
  areas:
    Kitchen: [Kitchen Cans, Island Pendants, Kitchen Sink Leak, "| Refrigerator | RF28", Under Cabinet, Pantry Light, "| Kitchen Display | Google Nest Hub", Breakfast Nook]
    Family Room: [Family Room Fan, FamilyRoomTV, Fireplace, Family Rm Lamp, "| Xbox | Xbox Series X", Couch Lamp, "| Living Room | Apple TV 4K"]
    Dining Room: [Dining Chandelier, Dining Room Pico, Buffet Lamp]
    Foyer: [Entry Light, Front Door Lock, Foyer Motion, Coat Closet]
    Primary Bedroom: [Master Bedroom Fan, Master Lamp Left, Primary Bedroom Shades, Master Closet, "| Bedroom | Sonos One", His Nightstand]
    Primary Bath: [Master Bath Vanity, Master Shower, Primary Bathroom Exhaust, Master Toilet Leak]
    Noor's Room: [Noors Lamp, Noor's Bedroom Fan, "| Hatch Rest | Rest+", Noor Echo Dot]
    Guest Room: [Guest Bedroom Light, Guest Lamp, Office Plug]
    Upstairs Hall: [Upstairs Hallway Light, "| Upstairs | ecobee3 lite", Top of Stairs, Hall Smoke Alarm]
    Loft: [Loft Lamp, "| HP OfficeJet Pro 9010 | OfficeJet Pro 9010"]
    Rec Room: [Basement TV, Rec Room Cans, Pool Table Light]
    Utility: [Water Heater, Sump Pump, "| Washer | WM4000", "| Dryer | DLEX4000", Furnace Leak Sensor]
    Garage: [Garage Door, "| ratgdo v2.5i 4f2a | ratgdo", Garage Freezer, "| Tesla Wall Connector | Gen 3", Garage Entry Door, "| Rachio-A1B2C3 | Gen 3"]
    Front Yard: [Front Porch Light, Driveway Cam, Front Doorbell, Garage Coach Lights, Front Yard Flood]
    Back Yard: [Backyard Camera, Patio String Lights, Back Flood, Pool Pump]
British terrace:
  language: en-GB
  areas:
    Lounge: [Living Room Lamp, Lounge TRV, "| [LG] webOS TV OLED55 | OLED55C1", Lounge Blind Remote, Big Light, "| Hue play 1 | Hue play", "| Sky Q | ES240"]
    Kitchen/Diner: [Kitchen Spots 1, Kitchen Spots 2, Dining Table Pendant, Kettle, Washing Machine Plug, Back Door]
    Hallway: [Hall Light, Hive Thermostat, Front Door Contact, Downstairs Smoke Alarm, Lounge Dimmer]
    Landing: [Landing Motion, Landing Light, Loft Hatch, Airing Cupboard]
    Bedroom 1: [Bed 1 Radiator, Main Bedroom Lamp, Bedroom One Blind, Electric Blanket]
    Bedroom 2: [bedroom2_trv, Back Bedroom Light, Bedroom 2 Temp]
    Study: [Office Desk Lamp, Study TRV, "| Elgato Key Light | Key Light", Stream Deck, 3D Printer]
    Bathroom: [Bathroom Humidity, Towel Rail, Shower Fan]
    Downstairs Loo: [Downstairs Toilet Light, WC Motion]
    Garden: [Shed Door, Garden Festoon, Outside Tap, Pond Pump, Outdoor Temp]
Tinkerer's flat:
  language: en
  areas:
    Living Room: [livingroom_ceiling, lr_floor_lamp, "| esp32-bluetooth-proxy-4a1f | esp32dev", wled-tv, livingroomblinds, "| SHIELD | SHIELD Android TV", "| Home Assistant Voice 09a1b2 | Voice PE", "| 0x00158d0004a1b2c3 | Aqara cube"]
    Bedroom: [bedroom_ceiling, bed_presence, bedside_left, br_climate, "| Xiaomi Air Purifier 3H | zhimi.airpurifier", wardrobe_strip]
    Office: [office-plug-1, desk_strip, OfficeCO2, "| Mac Studio | Mac14", work_monitor, bedroom_plug_old]
    Kitchen: [kitchen_counter, dishwasher_power, coffee_machine, kitchenmotion, fridge_door]
    Bath: [bathroom_mirror, bath_leak, washer_power]
    Hall: [hallway_pir, entrance_door, "| tasmota_5F2A11 | Sonoff Basic", corridor_1, corridor_2]
    Balcony: [balcony_temp, "| Plant Sensor 6A21 | HHCCJCY01", outdoor_lights]
    Server Rack: [rack_ups, "| U6-LR | U6-LR", "| DS920+ | DS920+", server_rack_fan, "| Home Assistant Connect ZBT-1 | ZBT-1"]
    Home: ["| Home | Forecast", "| Roborock S7 | roborock.vacuum.a15"]
Einfamilienhaus:
  language: de
  floors: {Erdgeschoss: [Küche, Wohnzimmer, Gäste-WC, Flur EG], Obergeschoss: [Bad, Schlafzimmer, Kinderzimmer Mila, Kinderzimmer Jonte, Flur OG, Arbeitszimmer]}
  areas:
    Küche: [Küchenzeile, Rollladen Kueche, Spülmaschine, EG_KU_Decke, "| Backofen | HBG676", Kücheninsel]
    Wohnzimmer: [WZ Stehlampe, Wohnzimmerfenster links, Esstisch, Fernseher, Terrassentür, HKT Wohnen, Sofalampe]
    Gäste-WC: [Gästeklo Licht, Heizung Gäste WC, Gästebad Fenster]
    Flur EG: [Flurlicht unten, Haustür, Rauchmelder Flur EG, Garderobe]
    Flur OG: [Flur oben Bewegung, OG Flur Decke, Treppenlicht]
    Bad: [Badheizung, Badezimmer Spiegel, Handtuchheizkörper, Duschlicht]
    Schlafzimmer: [Elternschlafzimmer Rollo, SZ Fenster, Nachttischlampe links, Schlafzimmerdecke]
    Kinderzimmer Mila: [Mila Nachtlicht, Rollladen Mila, Milas Toniebox, KiZi Mila Decke]
    Kinderzimmer Jonte: [Jonte Decke, Kinderzimmer Fenster, Jontes Zimmer Heizung]
    Arbeitszimmer: [Büro Steckdose, Schreibtischlampe, Drucker, Buero_Thermostat]
    Keller: [Kellertreppe, Waschmaschine, Heizungskeller Wassermelder, "| FRITZ!Box 7590 | 7590", Stromzähler]
    Garten: [Gartenpumpe, "| Gardena smart Gateway | Gateway", Außenlicht Terrasse, Garagentor]
Rijtjeshuis:
  language: nl
  areas:
    Woonkamer: [Woonkamerlamp, Lamp bank, Eettafel, Thermostaat, Huiskamer speaker, TV meubel]
    Keuken: [Keukenspots, Vaatwasser, Aanrecht verlichting, Quooker, Achterdeur]
    Hal: [Gang beneden, Voordeur, Hallamp, Meterkast P1]
    Toilet: [WC lamp, Toilet sensor]
    Overloop: [Overloop rookmelder, Traplicht]
    Slaapkamer: [Slaapkamer plafond, Nachtlampje links, Ouderslaapkamer rolluik]
    Kamer Fenna: [Fenna lamp, Slaapkamer Fenna radiator]
    Badkamer: [Badkamerventilator, Douche sensor, Spiegel]
    Zolder: [Zolderraam, Wasmachine, Omvormer, Bureau zolder]
    Achtertuin: [Tuinverlichting achter, Schuur deur, Buitenlamp achter]
    Voortuin: [Deurbel, Voortuin spots]
Maison de ville:
  language: fr
  areas:
    Salon: [Lampadaire salon, Volet séjour, Freebox Player, Lampe canapé, Living room TV]
    Cuisine: [Plan de travail, Prise lave-vaisselle, Spots cuisine, Hotte]
    Salle à manger: [Suspension SAM, Volet salle a manger]
    Chambre parentale: [Volet chambre parents, Chevet gauche, Radiateur ch parents]
    Chambre d'Inès: [Veilleuse Inès, Volet chambre Ines]
    Salle de bains: [Sèche-serviettes, Température SdB, VMC]
    Bureau: [Prise bureau, Imprimante, Office lamp]
    Entrée: [Porte d'entrée, Plafonnier entree, Sonnette, Télécommande volet salon]
    Cave: [Chauffe-eau, Linky, Cellar humidity, Lave-linge]
Piso:
  language: es
  areas:
    Salón: [Luz salon, Persiana salón, Aire acondicionado, Lámpara comedor, Tele]
    Cocina: [Luz cocina, Lavadora, Sensor fuga cocina, Termo]
    Dormitorio principal: [Luz dormitorio, Mesilla izquierda, Persiana habitación matrimonio]
    Habitación de Iria: [Luz Iria, Enchufe cuarto Iria]
    Baño: [Espejo baño, Toallero]
    Pasillo: [Movimiento pasillo, Puerta entrada, Luz pasillo 2]
    Terraza: [Toldo terraza, Riego, Sensor exterior]
Appartamento:
  language: it
  areas:
    Soggiorno: [Luce sala, Tapparella soggiorno, Piantana, TV salotto, Telecamera]
    Cucina: [Faretti cucina, Lavastoviglie, Presa forno, Sottopensile]
    Camera: [Luce camera, Comodino sx, Tapparella camera da letto, Clima camera]
    Cameretta: [Luce cameretta, Baby monitor]
    Bagno grande: [Specchio bagno grande, Lavatrice]
    Bagno piccolo: [Luce bagno piccolo, Ventola bagno]
    Ingresso: [Porta ingresso, Citofono, Camera ingresso]
