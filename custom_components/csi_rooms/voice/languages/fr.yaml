# What voice understands and says in French. Model-made.
title_case: false
plurals:
  one: "[01]"
  other: "\\d+"
skip_words: [s'il vous plaît, merci beaucoup]
borrowed:
  lights: [lumiere]
  in_here: [ici]
rules:
  lights: (lumière|lumières)
  in_here: (ici|dans cette pièce)
  the_lights: "[la |les |l']<lights>"
  the_room: "[le |la |les |l'|mon |ma |notre ]{room}"
  in_room: ((dans|à|sur) <the_room>|(au|aux|en) {room})
  dark: (éteins|éteint|éteindre|éteignez|coupe)
  lit: (allume|allumer|allumez)
  behind_me: (derrière (moi|nous)|(dans|de) la pièce (précédente|d'avant|que je viens de quitter))
  agree: (oui|ouais|si|ok|okay|d'accord|bien sûr|exact|exactement|c'est ça|volontiers|vas-y|vas y|allez-y|fais-le|fais le)
  refuse: (non|[c'est] faux|ce n'est pas ça|c'est pas ça|pas du tout)
sentences:
  naming: ["([ici] c'est|ceci est|voici|cette pièce est) <the_room>", "(nous sommes|on est|tu es) <in_room>"]
  calling: ["(cette pièce s'appelle|(appelle|nomme) cette pièce) <the_room>"]
  behind: ["<dark> [<the_lights>] <behind_me>"]
  plain_off: ["<dark> <the_lights>"]
  here_off: ["<dark> <the_lights> <in_here>"]
  plain_on: ["<lit> <the_lights> [<in_here>]"]
  cancel: ["(stop|laisse tomber|pas maintenant|plus tard|aucune|je [ne] sais pas)"]
  undo: ["((annule|annuler) [ça|cela]|reviens en arrière)"]
  am_in: ["je suis <in_room>"]
  was_in: ["(j'étais|nous étions|on était) <in_room>", "(je viens|je sors) (de <the_room>|(du|des) {room})", "(j'ai quitté|je viens de quitter) <the_room>"]
  room: ["[c'était|je veux dire] (<the_room>|<in_room>)"]
  room_lights: ["(<the_lights>|celle|celles) (<in_room>|de <the_room>|(du|des) {room})"]
replies:
  either: "{first} ou {second}"
  no_question: Aucune question n'attend de réponse.
  no_room_heard: "Désolé, je n'ai pas compris le nom de la pièce. Tu peux me dire à tout moment : c'est la cuisine."
  unchanged: D'accord, je n'ai rien changé.
  admins_only: Désolé, seul un administrateur peut modifier les pièces.
  satellites_only: Dis-le à un satellite vocal qui reste dans la pièce.
  save_failed: Désolé, je n'ai pas pu l'enregistrer. La raison est dans le journal.
  several_areas: Plusieurs pièces portent ce nom.
  no_such_area: Aucune pièce ne s'appelle {area}.
  chosen_elsewhere: Quelqu'un m'a mis dans la pièce {area}.
  placed_elsewhere: J'ai été placé dans la pièce {area}.
  seems_elsewhere: Il me semble être dans la pièce {area}.
  ask_which_room: Dans quelle pièce suis-je ?
  ask_is_this: Est-ce la pièce {areas} ?
  ask_create: Dois-je la créer ?
  ask_create_and_move: Dois-je la créer et m'y placer ?
  ask_move: Dois-je passer dans la pièce {area} ?
  named: D'accord, c'est la pièce {area}.
  followers:
    one: J'y ai aussi mis un autre appareil.
    other: J'y ai aussi mis {count} autres appareils.
  taken_back: D'accord, j'ai annulé.
  cannot_take_back: Désolé, je n'ai pas pu l'annuler. La raison est dans le journal.
  unsure_left: Je ne sais pas bien quelle pièce tu viens de quitter.
  unsure_here: Je ne sais pas bien dans quelle pièce tu es.
  ask_do_you_mean: Tu veux dire la pièce {areas} ?
  ask_which_meant: De quelle pièce parles-tu ?
  ask_which_left: De quelle pièce viens-tu ?
  ask_which_now: Dans quelle pièce es-tu maintenant ?
  noted: D'accord.
  lights_unchanged: D'accord, je n'ai pas touché aux lumières.
  no_lights: Désolé, je ne connais aucune lumière dans la pièce {area}.
  area_gone: Désolé, cette pièce n'existe plus.
  lights_forbidden: Désolé, tu n'as pas le droit de commander ces lumières.
  lights_failed: Désolé, je n'ai pas pu commander toutes les lumières de la pièce {area}.
  already_on: Les lumières de la pièce {area} sont déjà allumées.
  already_off: Les lumières de la pièce {area} sont déjà éteintes.
  turned_on: J'ai allumé les lumières de la pièce {area}.
  turned_off: J'ai éteint les lumières de la pièce {area}.
