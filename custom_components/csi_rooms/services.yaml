regroup:

undo:
  fields:
    device_id:
      selector:
        device:
          multiple: true

set_area:
  fields:
    device_id:
      required: true
      selector:
        device:
    area_id:
      selector:
        area:

ignore:
  fields:
    device_id:
      required: true
      selector:
        device:
    ignored:
      default: true
      selector:
        boolean:

link:
  fields:
    device_id:
      required: true
      selector:
        device:
    mac:
      example: "02:00:00:12:34:56"
      selector:
        text:

start_walk:

walk_room:
  fields:
    area_id:
      required: true
      selector:
        area:
    seconds:
      default: 45
      selector:
        number:
          min: 5
          max: 600
          unit_of_measurement: s

finish_walk:

cancel_walk:

export_recording:

count_people:
  fields:
    area_id:
      required: true
      selector:
        area:
    camera:
      selector:
        entity:
          filter:
            domain: camera
    media:
      selector:
        media:
          accept:
            - audio/*
            - video/*
    duration:
      default: 120
      selector:
        number:
          min: 10
          max: 180
          unit_of_measurement: s
