# What voice understands and says in English. docs/voice.md describes this format, under "Adding a language".
title_case: true
plurals:
  one: "1"
  other: "\\d+"
skip_words: [thanks, thank you]
borrowed:
  lights: [light]
  in_here: [here]
rules:
  lights: (light|lights)
  in_here: ([in] here|in this room)
  the_room: "[the|my|our] {room}"
  switch: (turn|switch)
  dark: (off|out)
  behind_me: (behind (me|us)|in the (last|previous) room|in the room [that] (i|we|i've|we've) just left)
  agree: >-
    (yes|yeah|yep|yup|sure|okay|ok|alright|all right|correct|right|exactly|that's (right|correct|it)|of course
    |do (it|that|so)|go ahead|go for it|go on|please do|sounds good|create it|move [there])
  refuse: (no|nope|nah|wrong|that's (wrong|not right)|it's not|it isn't|don't [do (it|that)]|do not)
sentences:
  naming: ["(this [room] is|(we|you) are in|(we're|you're) in) <the_room>"]
  calling: ["(this room is called|(call|name) this room) <the_room>"]
  behind:
    - <switch> <dark> [all] [the] <lights> <behind_me>
    - "[<switch>] [all] [the] <lights> (<dark> <behind_me>|<behind_me> <dark>)"
  plain_off: ["<switch> <dark> [the] <lights>", "[<switch> [the]] <lights> <dark>"]
  here_off: ["<switch> (<dark> [the] <lights>|[the] <lights> <dark>) <in_here>"]
  plain_on: ["<switch> on [the] <lights> [<in_here>]", "[<switch> [the]] <lights> on [<in_here>]"]
  cancel: ["(cancel|stop|never mind|not now|later|none|neither|leave it|i don't know)"]
  undo: ["(undo [that|it]|take (that|it) back|cancel that)"]
  am_in: ["(i am|i'm) [now] in <the_room> [now]"]
  was_in: ["((i was|we were) [just] in|(i|we|i've|we've) [just] (left|came from|come from)|from) <the_room>"]
  room: ["[it's|it is|it was|that's|i mean|i meant] [in] <the_room>"]
  room_lights: ["[the] {room} (<lights>|one)", "[the] (<lights>|one) in <the_room>"]
replies:
  either: "{first} or {second}"
  no_question: There is no question waiting for an answer.
  no_room_heard: "Sorry, I didn't catch a room's name. You can tell me at any time: say, this is the kitchen."
  unchanged: Okay, I haven't changed anything.
  admins_only: Sorry, only an administrator can change areas.
  satellites_only: Say that to a voice satellite that stays in the room.
  save_failed: Sorry, I couldn't save that. The log says why.
  several_areas: More than one area has that name.
  no_such_area: There is no area called {area}.
  chosen_elsewhere: Someone put me in {area}.
  placed_elsewhere: I have been placed in {area}.
  seems_elsewhere: I seem to be in {area}.
  ask_which_room: Which room am I in?
  ask_is_this: Is this {areas}?
  ask_create: Shall I create it?
  ask_create_and_move: Shall I create it and move there?
  ask_move: Shall I move to {area}?
  named: Okay, this room is {area}.
  followers:
    one: I put one more device there too.
    other: I put {count} more devices there too.
  taken_back: Okay, I've taken that back.
  cannot_take_back: Sorry, I couldn't take that back. The log says why.
  unsure_left: I'm not sure which room you have just left.
  unsure_here: I'm not sure which room you are in.
  ask_do_you_mean: Do you mean {areas}?
  ask_which_meant: Which room do you mean?
  ask_which_left: Which room did you come from?
  ask_which_now: Which room are you in now?
  noted: Okay.
  lights_unchanged: Okay, I've left the lights as they are.
  no_lights: Sorry, I am not aware of any light in {area}.
  area_gone: Sorry, that area no longer exists.
  lights_forbidden: Sorry, you aren't allowed to switch those lights.
  lights_failed: Sorry, I couldn't switch all the lights in {area}.
  already_on: The lights in {area} are already on.
  already_off: The lights in {area} are already off.
  turned_on: Turned on the lights in {area}.
  turned_off: Turned off the lights in {area}.
