# What voice understands and says in Spanish. Model-made.
title_case: false
plurals:
  one: "1"
  other: "\\d+"
skip_words: [muchas gracias]
borrowed:
  lights: [light]
  in_here: [de_aqui]
rules:
  lights: ([la] luz|[las] luces)
  in_here: (aquí|(en|de) esta habitación)
  the_room: "[el|la|los|las|mi|nuestro|nuestra] {room}"
  dark: (apaga|apagá|apagar|apague)
  lit: (enciende|encendé|encender|encienda|prende)
  behind_me: ([de] (detrás de (mí|mi|nosotros)|atrás)|(de|en) la habitación (anterior|de la que acabo de salir))
  agree: (sí|si|vale|ok|okay|claro|de acuerdo|correcto|exacto|eso es|por supuesto|adelante|hazlo|dale|venga)
  refuse: (no|incorrecto|está mal|no es (eso|así)|mejor no)
sentences:
  naming: ["((esta|este|esto|ésta|éste) es|esta habitación es|(estamos|estás) en) <the_room>"]
  calling: ["((esta habitación|este cuarto) se llama|llama a (esta habitación|este cuarto)) <the_room>"]
  behind: ["<dark> <lights> <behind_me>"]
  plain_off: ["<dark> <lights>"]
  here_off: ["<dark> <lights> <in_here>"]
  plain_on: ["<lit> <lights> [<in_here>]"]
  cancel: ["(cancela|cancelar|para|ahora no|más tarde|ninguna|ninguno|no [lo] sé)"]
  undo: ["(deshacer|deshazlo|deshaz eso|anula eso)"]
  am_in: ["[ahora] estoy en <the_room>"]
  was_in: ["(estaba|estábamos) en <the_room>", "(vengo|venimos|he salido|acabo de salir) (de <the_room>|del {room})"]
  room: ["[es|era|quiero decir] [en] <the_room>"]
  room_lights: ["(<lights>|la|las) ((de|en) <the_room>|del {room})"]
replies:
  either: "{first} o {second}"
  no_question: No hay ninguna pregunta pendiente.
  no_room_heard: "Lo siento, no he entendido el nombre de la habitación. Puedes decirme cuando quieras: esta es la cocina."
  unchanged: Vale, no he cambiado nada.
  admins_only: Lo siento, solo un administrador puede cambiar las áreas.
  satellites_only: Díselo a un satélite de voz que se quede en la habitación.
  save_failed: Lo siento, no he podido guardarlo. El motivo está en el registro.
  several_areas: Hay más de un área con ese nombre.
  no_such_area: No hay ningún área llamada {area}.
  chosen_elsewhere: Alguien me puso en el área {area}.
  placed_elsewhere: Tengo asignada el área {area}.
  seems_elsewhere: Parece que estoy en el área {area}.
  ask_which_room: ¿En qué habitación estoy?
  ask_is_this: ¿Es el área {areas}?
  ask_create: ¿Quieres que la cree?
  ask_create_and_move: ¿Quieres que la cree y me cambie a ella?
  ask_move: ¿Quieres que me cambie al área {area}?
  named: Vale, esta es el área {area}.
  followers:
    one: También he puesto allí un dispositivo más.
    other: También he puesto allí {count} dispositivos más.
  taken_back: Vale, lo he deshecho.
  cannot_take_back: Lo siento, no he podido deshacerlo. El motivo está en el registro.
  unsure_left: No tengo claro de qué habitación acabas de salir.
  unsure_here: No tengo claro en qué habitación estás.
  ask_do_you_mean: ¿Te refieres al área {areas}?
  ask_which_meant: ¿A qué habitación te refieres?
  ask_which_left: ¿De qué habitación vienes?
  ask_which_now: ¿En qué habitación estás ahora?
  noted: Vale.
  lights_unchanged: Vale, he dejado las luces como estaban.
  no_lights: Lo siento, no conozco ninguna luz en el área {area}.
  area_gone: Lo siento, esa área ya no existe.
  lights_forbidden: Lo siento, no tienes permiso para controlar esas luces.
  lights_failed: Lo siento, no he podido controlar todas las luces del área {area}.
  already_on: Las luces del área {area} ya están encendidas.
  already_off: Las luces del área {area} ya están apagadas.
  turned_on: He encendido las luces del área {area}.
  turned_off: He apagado las luces del área {area}.
