# What voice understands and says in Italian. Model-made.
title_case: false
plurals:
  one: "1"
  other: "\\d+"
skip_words: [grazie mille]
borrowed:
  lights: [light]
  in_here: [in_here]
rules:
  lights: (luce|luci)
  in_here: (qui|in questa stanza)
  the_lights: "[la|le|il] <lights>"
  the_room: "[il |lo |la |le |l'][mio |mia |nostro |nostra ]{room}"
  in_room: (in |nel |nello |nella |nell'|sul |sulla ){room}
  dark: (spegni|spegnere|spenga)
  lit: (accendi|accendere|accenda)
  behind_me: (dietro [di|a] (me|noi)|alle mie spalle|(nella|della) stanza (precedente|di prima|che ho appena lasciato))
  agree: (sì|si|ok|okay|va bene|certo|d'accordo|esatto|giusto|vai [pure]|procedi|fallo|fai pure)
  refuse: (no|[è] sbagliato|non è (così|giusto)|meglio di no)
sentences:
  naming: ["(questa [stanza]|questo) è <the_room>", "(siamo|sei) <in_room>"]
  calling: ["(questa stanza si chiama|chiama questa stanza) <the_room>"]
  behind: ["<dark> <the_lights> <behind_me>"]
  plain_off: ["<dark> <the_lights>"]
  here_off: ["<dark> <the_lights> <in_here>"]
  plain_on: ["<lit> <the_lights> [<in_here>]"]
  cancel: ["(stop|basta|non ora|più tardi|nessuna|non [lo] so)"]
  undo: ["(annulla|annullalo|torna indietro)"]
  am_in: ["[ora|adesso] sono <in_room>"]
  was_in: ["(ero|eravamo) <in_room>", "(vengo|veniamo|arrivo) (dal |dallo |dalla |dall'){room}", "ho [appena] lasciato <the_room>"]
  room: ["[è|era|intendo] (<the_room>|<in_room>)"]
  room_lights: ["(<the_lights>|quella|quelle) (<in_room>|(del |dello |della |dell'){room})"]
replies:
  either: "{first} o {second}"
  no_question: Non c'è nessuna domanda in attesa di risposta.
  no_room_heard: "Mi dispiace, non ho capito il nome della stanza. Puoi dirmi in qualsiasi momento: questa è la cucina."
  unchanged: Va bene, non ho cambiato nulla.
  admins_only: Mi dispiace, solo un amministratore può modificare le aree.
  satellites_only: Dillo a un satellite vocale che resta nella stanza.
  save_failed: Mi dispiace, non ho potuto salvarlo. Il motivo è nel registro.
  several_areas: Più di un'area ha questo nome.
  no_such_area: Non c'è nessuna area chiamata {area}.
  chosen_elsewhere: Qualcuno mi ha messo nell'area {area}.
  placed_elsewhere: Mi è stata assegnata l'area {area}.
  seems_elsewhere: Mi sembra di essere nell'area {area}.
  ask_which_room: In quale stanza mi trovo?
  ask_is_this: Questa è l'area {areas}?
  ask_create: Devo crearla?
  ask_create_and_move: Devo crearla e spostarmi lì?
  ask_move: Devo spostarmi nell'area {area}?
  named: Va bene, questa è l'area {area}.
  followers:
    one: Ci ho messo anche un altro dispositivo.
    other: Ci ho messo anche altri {count} dispositivi.
  taken_back: Va bene, ho annullato.
  cannot_take_back: Mi dispiace, non ho potuto annullarlo. Il motivo è nel registro.
  unsure_left: Non so con certezza quale stanza hai appena lasciato.
  unsure_here: Non so con certezza in quale stanza sei.
  ask_do_you_mean: Intendi l'area {areas}?
  ask_which_meant: Quale stanza intendi?
  ask_which_left: Da quale stanza vieni?
  ask_which_now: In quale stanza sei adesso?
  noted: Va bene.
  lights_unchanged: Va bene, ho lasciato le luci come sono.
  no_lights: Mi dispiace, non conosco nessuna luce nell'area {area}.
  area_gone: Mi dispiace, quell'area non esiste più.
  lights_forbidden: Mi dispiace, non hai il permesso di comandare quelle luci.
  lights_failed: Mi dispiace, non ho potuto comandare tutte le luci nell'area {area}.
  already_on: Le luci nell'area {area} sono già accese.
  already_off: Le luci nell'area {area} sono già spente.
  turned_on: Ho acceso le luci nell'area {area}.
  turned_off: Ho spento le luci nell'area {area}.
