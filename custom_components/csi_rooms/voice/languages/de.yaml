# What voice understands and says in German. Model-made.
title_case: true
plurals:
  one: "1"
  other: "\\d+"
skip_words: [danke schön, dankeschön, vielen Dank]
borrowed:
  lights: [licht, lichter]
  in_here: [hier]
rules:
  lights: ([das] Licht|[die] Lichter)
  in_here: (hier|in diesem (Raum|Zimmer))
  the_room: "[der|die|das|mein|meine|unser|unsere] {room}"
  in_room: (im|in [der|dem|meinem|meiner|unserem|unserer]|auf (dem|der)) {room}
  switch: (mach|mache|schalt|schalte)
  dark: (aus|ausmachen|ausschalten)
  lit: (an|ein|anmachen|anschalten|einschalten)
  behind_me: >-
    (hinter (mir|uns)|im (letzten|vorigen|vorherigen) (Raum|Zimmer)
    |(im|in dem) (Raum|Zimmer) (den|das) (ich|wir) verlassen (habe|haben))
  agree: (ja|jawohl|jep|jo|okay|ok|klar|gern|gerne|genau|richtig|[das] stimmt|natürlich|in Ordnung|(mach|tu) (das|es)|nur zu|los)
  refuse: (nein|nee|nö|[das ist] falsch|[das] stimmt nicht|lieber nicht)
sentences:
  naming: ["(das [hier] ist|dies ist|hier ist|dieser Raum ist|dieses Zimmer ist) <the_room>", "(wir sind|du bist|du stehst) [hier] <in_room>"]
  calling: ["((dieser Raum|dieses Zimmer) heißt|(nenn|nenne) (diesen Raum|dieses Zimmer)) <the_room>"]
  behind: ["[<switch>] (<lights> <behind_me> <dark>|<behind_me> <lights> <dark>|<lights> <dark> <behind_me>)"]
  plain_off: ["[<switch>] <lights> <dark>"]
  here_off: ["[<switch>] (<lights> <in_here>|<in_here> <lights>) <dark>"]
  plain_on: ["[<switch>] (<lights> [<in_here>]|<in_here> <lights>) <lit>"]
  cancel: ["(abbrechen|stopp|stop|später|keins|keiner|weder noch|lass es|[ich] weiß [es] nicht|keine Ahnung)"]
  undo: ["([(mach|mache) (das|es)] rückgängig [machen]|nimm (das|es) zurück)"]
  am_in: ["[ich] bin <in_room>"]
  was_in: ["(ich war|wir waren) <in_room>", "[ich komme|wir kommen|ich kam] (aus [der|dem]|vom|von der) {room}", "(ich habe|wir haben) [den|die|das] {room} verlassen"]
  room: ["[es ist|es war|ich meine|ich meinte] ([den] <the_room>|<in_room>)"]
  room_lights: ["(<lights>|das|die) <in_room>", "[das|die] {room}[n][ |-](Licht|Lampe|Lampen)"]
replies:
  either: "{first} oder {second}"
  no_question: Es ist keine Frage offen.
  no_room_heard: "Entschuldigung, ich habe keinen Raum verstanden. Du kannst jederzeit sagen: Das ist die Küche."
  unchanged: Okay, ich habe nichts geändert.
  admins_only: Entschuldigung, nur Administratoren können Bereiche ändern.
  satellites_only: Sag das zu einem Sprachsatelliten, der im Raum bleibt.
  save_failed: Entschuldigung, das konnte ich nicht speichern. Der Grund steht im Protokoll.
  several_areas: Mehrere Bereiche heißen so.
  no_such_area: Es gibt keinen Bereich namens {area}.
  chosen_elsewhere: Jemand hat mich dem Bereich {area} zugeordnet.
  placed_elsewhere: Ich bin dem Bereich {area} zugeordnet.
  seems_elsewhere: Ich scheine im Bereich {area} zu sein.
  ask_which_room: In welchem Raum bin ich?
  ask_is_this: Ist das der Bereich {areas}?
  ask_create: Soll ich ihn anlegen?
  ask_create_and_move: Soll ich ihn anlegen und dorthin wechseln?
  ask_move: Soll ich in den Bereich {area} wechseln?
  named: Okay, das ist der Bereich {area}.
  followers:
    one: Ich habe ihm noch ein weiteres Gerät zugeordnet.
    other: Ich habe ihm noch {count} weitere Geräte zugeordnet.
  taken_back: Okay, ich habe das rückgängig gemacht.
  cannot_take_back: Entschuldigung, das konnte ich nicht rückgängig machen. Der Grund steht im Protokoll.
  unsure_left: Ich bin nicht sicher, welchen Raum du gerade verlassen hast.
  unsure_here: Ich bin nicht sicher, in welchem Raum du bist.
  ask_do_you_mean: Meinst du den Bereich {areas}?
  ask_which_meant: Welchen Raum meinst du?
  ask_which_left: Aus welchem Raum kommst du?
  ask_which_now: In welchem Raum bist du jetzt?
  noted: Okay.
  lights_unchanged: Okay, ich habe das Licht nicht verändert.
  no_lights: Entschuldigung, ich kenne kein Licht im Bereich {area}.
  area_gone: Entschuldigung, diesen Bereich gibt es nicht mehr.
  lights_forbidden: Entschuldigung, du darfst dieses Licht nicht schalten.
  lights_failed: Entschuldigung, ich konnte nicht alle Lichter im Bereich {area} schalten.
  already_on: Das Licht im Bereich {area} ist schon an.
  already_off: Das Licht im Bereich {area} ist schon aus.
  turned_on: Licht im Bereich {area} eingeschaltet.
  turned_off: Licht im Bereich {area} ausgeschaltet.
