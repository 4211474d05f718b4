# What voice understands and says in Dutch. Model-made.
title_case: false
plurals:
  one: "1"
  other: "\\d+"
skip_words: [bedankt, dank je wel, dank je, dankjewel, hoor]
borrowed:
  lights: [light]
  in_here: [here]
rules:
  lights: ([het] licht|[de] lampen)
  in_here: (hier|in deze (kamer|ruimte))
  the_room: "[de|het|mijn|ons|onze] {room}"
  in_room: (in|op) <the_room>
  switch: (doe|zet|schakel)
  dark: (uit|uitdoen|uitzetten)
  lit: (aan|aandoen|aanzetten)
  behind_me: (achter (me|mij|ons)|in de (vorige|laatste) (kamer|ruimte)|in de kamer waar (ik|we) net (was|waren))
  agree: (ja|jawel|jazeker|zeker|oké|oke|ok|prima|[is] goed|[dat] klopt|precies|natuurlijk|doe (maar|het|dat)|ga je gang)
  refuse: (nee|neen|fout|[dat] klopt niet|liever niet|niet doen)
sentences:
  naming: ["(dit is|deze (kamer|ruimte) is) <the_room>", "((we|wij) zijn|(je|jij) (bent|staat)) <in_room>"]
  calling: ["(deze (kamer|ruimte) heet|noem deze (kamer|ruimte)) <the_room>"]
  behind: ["[<switch>] <lights> (<behind_me> <dark>|<dark> <behind_me>)"]
  plain_off: ["[<switch>] <lights> <dark>"]
  here_off: ["[<switch>] (<lights> <in_here>|<in_here> <lights>) <dark>"]
  plain_on: ["[<switch>] (<lights> [<in_here>]|<in_here> <lights>) <lit>"]
  cancel: ["(annuleren|stop|niet nu|later|geen van beide|ik weet het niet|geen idee)"]
  undo: ["(ongedaan maken|maak (dat|het) ongedaan|draai (dat|het) terug)"]
  am_in: ["ik (ben|zit|sta) [nu] <in_room>"]
  was_in: ["(ik was|(we|wij) waren) [net] <in_room>", "[ik kom|we komen] [net] (uit|van) <the_room>"]
  room: ["[het is|het was|dat is|ik bedoel] [in|op] <the_room>"]
  room_lights: ["(<lights>|die) (in|op|van) <the_room>", "[de|het] {room}[ ](licht|lamp|lampen|verlichting)"]
replies:
  either: "{first} of {second}"
  no_question: Er staat geen vraag open.
  no_room_heard: "Sorry, ik heb geen ruimte verstaan. Je kunt altijd zeggen: dit is de keuken."
  unchanged: Oké, ik heb niets veranderd.
  admins_only: Sorry, alleen een beheerder kan ruimtes wijzigen.
  satellites_only: Zeg dat tegen een spraaksatelliet die in de ruimte blijft staan.
  save_failed: Sorry, ik kon dat niet opslaan. De reden staat in het logboek.
  several_areas: Meer dan één ruimte heeft die naam.
  no_such_area: Er is geen ruimte met de naam {area}.
  chosen_elsewhere: Iemand heeft me in {area} gezet.
  placed_elsewhere: Ik ben ingedeeld in {area}.
  seems_elsewhere: Ik lijk in {area} te staan.
  ask_which_room: In welke ruimte sta ik?
  ask_is_this: Is dit {areas}?
  ask_create: Zal ik die aanmaken?
  ask_create_and_move: Zal ik die aanmaken en daarheen verhuizen?
  ask_move: Zal ik naar {area} verhuizen?
  named: Oké, deze ruimte is {area}.
  followers:
    one: Ik heb er nog één apparaat bij gezet.
    other: Ik heb er nog {count} apparaten bij gezet.
  taken_back: Oké, ik heb dat ongedaan gemaakt.
  cannot_take_back: Sorry, ik kon dat niet ongedaan maken. De reden staat in het logboek.
  unsure_left: Ik weet niet zeker welke ruimte je net hebt verlaten.
  unsure_here: Ik weet niet zeker in welke ruimte je bent.
  ask_do_you_mean: Bedoel je {areas}?
  ask_which_meant: Welke ruimte bedoel je?
  ask_which_left: Uit welke ruimte kom je?
  ask_which_now: In welke ruimte ben je nu?
  noted: Oké.
  lights_unchanged: Oké, ik heb niets aan de lampen veranderd.
  no_lights: Sorry, ik ken geen lampen in {area}.
  area_gone: Sorry, die ruimte bestaat niet meer.
  lights_forbidden: Sorry, je mag die lampen niet bedienen.
  lights_failed: Sorry, ik kon niet alle lampen in {area} bedienen.
  already_on: De lampen in {area} zijn al aan.
  already_off: De lampen in {area} zijn al uit.
  turned_on: De lampen in {area} zijn aangezet.
  turned_off: De lampen in {area} zijn uitgezet.
